export default {
  'series.results': '总成绩',
  'series.part': '这个棋盘是系列赛的一部分。',
  'series.later': '之后的棋盘：{sizes}',
  'series.total': '总分',
  'series.current': '第 {number} 个棋盘（共 {count} 个）：{size}',
  'series.scoring': '总分是各棋盘积分之和，总分相同则名次并列。横线表示未参加该棋盘的比赛。',
  'series.delete': '删除所有棋盘',
  'series.delete.asks': '删除整个“{name}”？',
  'series.delete.is':
    '每个棋盘的比赛和这张成绩表将永久删除，进行中的对局将被取消。已结束的对局仍保留在选手的历史记录中。',
};
