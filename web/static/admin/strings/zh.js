export default {
  'admin.title': '管理',
  'admin.tab.overview': '概览',
  'admin.tab.reports': '举报',
  'admin.tab.players': '玩家',
  'admin.tab.posts': '对局',
  'admin.tab.invitations': '邀请',
  'admin.tab.settings': '设置',
  'admin.tab.backups': '备份',
  'admin.tab.log': '日志',
};
