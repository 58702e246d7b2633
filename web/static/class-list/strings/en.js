export default {
  'classlist.paste': 'Paste the names',
  'classlist.paste.hint': 'One name a line, or cells copied from a spreadsheet.',
  'classlist.file': 'Or choose a file',
  'classlist.read': 'Read the list',
  'classlist.back': 'Back',
};
