export default {
  'step.first': 'Sa simula',
  'step.previous': 'Umatras ng isang tira',
  'step.next': 'Sumulong ng isang tira',
  'step.last': 'Sa dulo',
  'step.slider': 'Posisyon',
  'step.at': 'Tira {ply} sa {last}',
  'replay.chart': 'Ang puntos: lamang si {first} sa itaas ng guhit, si {second} sa ibaba.',
  'replay.link': 'Link sa posisyong ito',
  'replay.export': 'I-save ang tala',
  'replay.imported': 'Na-import',
  'replay.live': 'Tuloy pa ang larong ito: panoorin nang live',
};
