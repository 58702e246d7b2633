export default {
  'step.first': '回到开局',
  'step.previous': '上一步',
  'step.next': '下一步',
  'step.last': '跳到最后',
  'step.slider': '局面',
  'step.at': '第 {ply} 步，共 {last} 步',
  'replay.chart': '比分走势：线上方为 {first} 领先，下方为 {second} 领先。',
  'replay.link': '此局面的链接',
  'replay.export': '导出棋谱',
  'replay.imported': '导入的棋谱',
  'replay.live': '本局仍在进行，前往观战',
};
