export default {
  'learn.title': 'Paano laruin ang {game}',
  'learn.play': 'Maglaro ng {game}',
  'learn.try': 'Subukan:',
  'learn.done': 'Ganyan nga.',
  'learn.missed': 'Hindi iyan.',
};
