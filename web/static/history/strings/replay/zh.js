export default {
  'replay.chart': '比分走势：线上方为 {first} 领先，下方为 {second} 领先。',
  'replay.export': '导出棋谱',
  'replay.imported': '导入的棋谱',
  'replay.live': '本局仍在进行，前往观战',
};
