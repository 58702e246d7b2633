export default {
  'lobby.quick': '快速匹配',
  'lobby.waiting': '{count} 人等待中',
  'lobby.open': '等待加入的对局',
  'lobby.create': '创建对局',
  'lobby.none': '现在没有等待加入的对局。创建一局，大家都能在这里看到。',
  'lobby.join': '加入',
  'lobby.yours': '你的',
  'lobby.classOnly': '你只和本班同学下棋，所以不能使用大厅。',
  'lobby.challenges': '挑战',
};
