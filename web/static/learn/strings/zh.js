export default {
  'learn.title': '{game}怎么玩',
  'learn.play': '来一局{game}',
  'learn.try': '试一试：',
  'learn.done': '就是这样。',
  'learn.missed': '不是这一步。',
  'learn.finished': '已完成',
  'learn.count': '已完成 {count}/{all} 课',
  'learn.unclaimed': '无人登录时，有人在本机完成了 {count} 课。是你吗？',
  'learn.mine': '是我',
  'learn.notMine': '不是',
};
