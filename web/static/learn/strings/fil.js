export default {
  'learn.title': 'Paano laruin ang {game}',
  'learn.play': 'Maglaro ng {game}',
  'learn.try': 'Subukan:',
  'learn.done': 'Ganyan nga.',
  'learn.missed': 'Hindi iyan.',
  'learn.finished': 'Tapos na',
  'learn.count': 'Natapos na aralin: {count} sa {all}',
  'learn.unclaimed': 'May {count} araling natapos sa device na ito habang walang naka-sign in. Ikaw ba iyon?',
  'learn.mine': 'Oo, ako iyon',
  'learn.notMine': 'Hindi',
};
