export default {
  'learn.title': 'How to play {game}',
  'learn.play': 'Play {game}',
  'learn.try': 'Try it:',
  'learn.done': 'That’s it.',
  'learn.missed': 'Not that one.',
  'learn.finished': 'Finished',
  'learn.count': 'Lessons finished: {count} of {all}',
  'learn.unclaimed': {
    one: 'A lesson was finished on this device while nobody was signed in. Was that you?',
    other: '{count} lessons were finished on this device while nobody was signed in. Was that you?',
  },
  'learn.mine': 'Yes, that was me',
  'learn.notMine': 'No',
};
