export default {
  'learn.title': 'How to play {game}',
  'learn.play': 'Play {game}',
  'learn.try': 'Try it:',
  'learn.done': 'That’s it.',
  'learn.missed': 'Not that one.',
};
