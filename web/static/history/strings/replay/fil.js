export default {
  'replay.chart': 'Ang puntos: lamang si {first} sa itaas ng guhit, si {second} sa ibaba.',
  'replay.export': 'I-save ang tala',
  'replay.imported': 'Na-import',
  'replay.live': 'Tuloy pa ang larong ito: panoorin nang live',
};
