export default {
  'replay.chart': 'Ang puntos: lamang si {first} sa itaas ng guhit, si {second} sa ibaba.',
  'replay.export': 'I-save ang tala',
  'replay.guessed_encoding':
    'Hindi Unicode ang file, kaya binasa ito bilang {encoding}. Kung mali ang isang pangalan, i-save ang file bilang UTF-8 at i-import ulit.',
  'replay.imported': 'Na-import',
  'replay.live': 'Tuloy pa ang larong ito: panoorin nang live',
};
