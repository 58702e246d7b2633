export default {
  'admin.title': 'Pamamahala',
  'admin.forStaff':
    'Para sa mga administrator at moderator ng site ang mga pahinang ito. Naglalaro ka bilang {name}, na hindi alinman sa dalawa.',
  'admin.forAdministrators': 'Para sa mga administrator ang pahinang ito. Moderator si {name}.',
  'admin.otherAccount': 'Gumamit ng ibang account',
  'admin.role.organiser': 'Tagapag-organisa',
  'admin.role.moderator': 'Moderator',
  'admin.role.administrator': 'Administrator',
  'admin.tab.overview': 'Buod',
  'admin.tab.reports': 'Mga ulat',
  'admin.tab.players': 'Mga manlalaro',
  'admin.tab.posts': 'Mga laro',
  'admin.tab.invitations': 'Mga imbitasyon',
  'admin.tab.settings': 'Mga setting',
  'admin.tab.backups': 'Mga backup',
  'admin.tab.log': 'Talaan',
};
