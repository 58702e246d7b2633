export default {
  'replay.chart': 'The score: {first} leads above the line, {second} below.',
  'replay.export': 'Save the record',
  'replay.guessed_encoding':
    'The file was not Unicode, so it was read as {encoding}. If a name looks wrong, save the file as UTF-8 and import it again.',
  'replay.imported': 'Imported',
  'replay.live': 'This game is still going: watch it live',
};
