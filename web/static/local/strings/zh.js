export default {
  'local.title': '同机双人',
  'local.undo': '悔棋',
  'local.flip': '翻转',
  'local.again': '再来一局',
  'local.restart': '重新开始',
  'local.restart.title': '重新开始吗？',
  'local.restart.text': '当前对局将被清除。',
  'local.secret': '双方将同时播撒，请悄悄选择。{name}请先别看！',
  'local.pass': '请把设备交给{name}',
  'local.hidden': '第二位选好之前，第一位的选择不会显示。',
  'local.ready': '{name}准备好了',
};
