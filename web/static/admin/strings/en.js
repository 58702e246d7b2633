export default {
  'admin.title': 'Admin',
  'admin.tab.overview': 'Overview',
  'admin.tab.reports': 'Reports',
  'admin.tab.players': 'Players',
  'admin.tab.posts': 'Games',
  'admin.tab.invitations': 'Invitations',
  'admin.tab.settings': 'Settings',
  'admin.tab.backups': 'Backups',
  'admin.tab.log': 'Log',
};
