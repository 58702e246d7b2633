export default {
  'posts.link': '比赛或对局的链接',
  'posts.link.hint': '不公开的也可以。',
  'posts.link.bad': '这不是比赛或对局的链接。',
  'posts.tournaments': '公开比赛',
  'posts.games': '等待中或进行中的公开对局',
  'posts.none': '暂时没有。',
  'posts.waiting': '等待对手',
  'posts.playing': '进行中',
  'posts.ask': '下架“{name}”？',
};
