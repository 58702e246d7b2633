export default {
  'embed.waiting': '本局尚未开始。',
  'embed.waiting.soon': '开始后，棋盘会显示在这里。',
  'embed.missing': '没有这盘对局，它可能已被删除。',
  'embed.lost': '正在连接…',
  'embed.open': '打开',
  'embed.open.where': '在新标签页中打开 {site} 上的本局',
};
