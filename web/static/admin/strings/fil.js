export default {
  'admin.title': 'Pamamahala',
  'admin.tab.overview': 'Buod',
  'admin.tab.reports': 'Mga ulat',
  'admin.tab.players': 'Mga manlalaro',
  'admin.tab.posts': 'Mga laro',
  'admin.tab.invitations': 'Mga imbitasyon',
  'admin.tab.settings': 'Mga setting',
  'admin.tab.backups': 'Mga backup',
  'admin.tab.log': 'Talaan',
};
