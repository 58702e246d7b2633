export default {
  'replay.chart': 'The score: {first} leads above the line, {second} below.',
  'replay.export': 'Save the record',
  'replay.imported': 'Imported',
  'replay.live': 'This game is still going: watch it live',
};
