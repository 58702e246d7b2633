export default {
  'backups.scheduled': 'Mga nakaiskedyul na backup',
  'backups.schedule': 'Pagitan ng mga backup: {interval}. Itinatagong backup: {count}.',
  'backups.unscheduled':
    'Hindi kusang gumagawa ng backup ang server na ito. Para magkaroon araw-araw, simulan ito nang may folder para sa mga iyon:',
  'backups.now': 'Mag-backup ngayon',
  'backups.running': 'Gumagawa ng backup…',
  'backups.done': 'Nagawa at nasuri na ang backup.',
  'backups.none': 'Wala pang backup.',
  'backups.failed': 'Pumalya ang isang backup noong {time}, at susubukan itong muli.',
  'backups.elsewhere': 'Kopya sa ibang lugar',
  'backups.elsewhere.text':
    'Kapag nawala ang server, mawawala rin ang mga backup dito. Magtago ng kopya sa ibang device.',
  'backups.download': 'I-download',
  'backups.download.title': 'Mag-download ng backup',
  'backups.download.one': 'I-download ang backup noong {time}',
  'backups.download.new': 'Mag-download ng bagong backup',
  'backups.downloading': 'Magsisimula na ang pag-download.',
  'backups.secrets':
    'Nasa backup ang lahat ng lihim ng site na ito, pati ang pribadong chat ng lahat. Itago ito kung saan ikaw lang ang makababasa.',
  'backups.password': 'Ang password mo',
  'backups.restore': 'Paano mag-restore',
  'backups.restore.stop': 'Ihinto ang server. Sa bagong computer, i-install ang Melonpit.',
  'backups.restore.run':
    'Patakbuhin ito sa folder ng server, at ipalit sa `FILE` ang pangalan ng backup. Kung may `--database` ang server, idagdag ito.',
  'backups.restore.start':
    'Simulan ang server. Magpapatuloy ang mga laro mula sa nasa backup, at walang orasang mababawasan.',
  'backups.restore.safe': 'Sinusuri muna ang backup, at itinatago ang database na papalitan nito.',
};
