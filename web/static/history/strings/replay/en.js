export default {
  'step.first': 'To the start',
  'step.previous': 'One move back',
  'step.next': 'One move on',
  'step.last': 'To the end',
  'step.slider': 'Position',
  'step.at': 'Move {ply} of {last}',
  'replay.chart': 'The score: {first} leads above the line, {second} below.',
  'replay.link': 'Link to this position',
  'replay.export': 'Save the record',
  'replay.imported': 'Imported',
  'replay.live': 'This game is still going: watch it live',
};
