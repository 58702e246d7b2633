export default {
  'classlist.paste': 'I-paste ang mga pangalan',
  'classlist.paste.hint': 'Isang pangalan bawat linya, o mga cell mula sa spreadsheet.',
  'classlist.file': 'O pumili ng file',
  'classlist.read': 'Basahin ang listahan',
  'classlist.back': 'Bumalik',
};
