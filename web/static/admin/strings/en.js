export default {
  'admin.title': 'Admin',
  'admin.forStaff':
    'These pages are for the site’s administrators and moderators. You are playing as {name}, who is neither.',
  'admin.forAdministrators': 'This page is for administrators. {name} is a moderator.',
  'admin.otherAccount': 'Use another account',
  'admin.role.organiser': 'Organiser',
  'admin.role.moderator': 'Moderator',
  'admin.role.administrator': 'Administrator',
  'admin.tab.overview': 'Overview',
  'admin.tab.reports': 'Reports',
  'admin.tab.players': 'Players',
  'admin.tab.posts': 'Games',
  'admin.tab.invitations': 'Invitations',
  'admin.tab.settings': 'Settings',
  'admin.tab.backups': 'Backups',
  'admin.tab.log': 'Log',
};
