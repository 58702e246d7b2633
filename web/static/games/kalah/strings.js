const en = {
  about: 'The game sold as “Mancala”. Sow, capture, go again.',
  'rule.seeds.n': { one: '{count} seed each', other: '{count} seeds each' },
  'board.keys': 'Kalah board. Arrow keys move between pits; Enter or a pit’s number sows it.',
  'board.count': { one: '{count} seed', other: '{count} seeds' },
  'told.again': 'Last seed in the store: {name} goes again.',
  'told.again.you': 'Last seed in your store: go again.',
};

/** @type {import('../types.d.ts').Translation<typeof en>} */
const fil = {
  about: 'Ang larong kilala bilang “Mancala”. Maghulog, kumain, umulit.',
  'rule.seeds.n': 'tig-{count} buto',
  'board.keys': 'Board ng Kalah. Gamitin ang mga arrow para lumipat; Enter o ang numero ng bahay para tumira.',
  'board.count': '{count} buto',
  'told.again': 'Sa ulo ang huling buto: titira ulit si {name}.',
  'told.again.you': 'Sa ulo mo ang huling buto: tumira ulit.',
};

/** @type {import('../types.d.ts').Translation<typeof en>} */
const zh = {
  about: '最常见的播棋：播撒、吃子、连走。',
  'rule.seeds.n': '每洞 {count} 颗种子',
  'board.keys': '卡拉棋棋盘。方向键移动，按回车或洞的编号播撒。',
  'board.count': '{count} 颗种子',
  'told.again': '最后一颗落入大洞：{name} 再走一次。',
  'told.again.you': '最后一颗落入你的大洞：再走一次。',
};

export const strings = { en, fil, zh };
