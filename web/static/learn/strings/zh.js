export default {
  'learn.title': '{game}怎么玩',
  'learn.play': '来一局{game}',
  'learn.try': '试一试：',
  'learn.done': '就是这样。',
  'learn.missed': '不是这一步。',
};
