export default {
  'replay.chart': '比分走势：线上方为 {first} 领先，下方为 {second} 领先。',
  'replay.export': '导出棋谱',
  'replay.guessed_encoding':
    '文件不是 Unicode 编码，已按 {encoding} 读取。如果名字有误，请把文件另存为 UTF-8 后重新导入。',
  'replay.imported': '导入的棋谱',
  'replay.live': '本局仍在进行，前往观战',
};
