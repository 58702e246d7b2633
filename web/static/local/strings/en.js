export default {
  'local.title': 'Two on one device',
  'local.undo': 'Undo',
  'local.flip': 'Turn round',
  'local.again': 'Play again',
  'local.restart': 'Start over',
  'local.restart.title': 'Start over?',
  'local.restart.text': 'This game will be lost.',
  'local.secret': 'Both will sow at once, so choose in secret. {name}, look away!',
  'local.pass': 'Pass the device to {name}',
  'local.hidden': 'The first choice is hidden until the second is made.',
  'local.ready': '{name} is ready',
};
