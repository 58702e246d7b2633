const en = {
  about: 'From the Philippines: long relays, and a race to start.',
  'rule.seeds.n': { one: '{count} shell each', other: '{count} shells each' },
  'board.keys': 'Sungka board. Arrow keys move between pits; Enter or a pit’s number sows it.',
  'board.count': { one: '{count} shell', other: '{count} shells' },
  'told.again': 'Last shell in the store: {name} goes again.',
  'told.again.you': 'Last shell in your store: go again.',
  'rule.rounds.n': { one: '{count} round', other: 'Up to {count} rounds' },
  'rule.capture.after_lap': 'Capture only after passing your store',
  'rule.opening.longest': 'Race, last to stop goes first',
  'rule.opening.first_stopped': 'Race, first to stop goes first',
  'rule.opening.alternate': 'Take turns from the start',
  'rule.rounds': 'Rounds',
  'rule.opening': 'Opening',
  'rule.capture.after_lap.hint': 'The move must have dropped a shell in your store, and the facing pit must hold some.',
  'rule.opening.longest.hint': 'Both start at once. Whoever keeps sowing longer takes the first turn.',
  'rule.opening.first_stopped.hint': 'Both start at once. Whoever stops first takes the first turn.',
  'rule.opening.alternate.hint': 'Simple, but it strongly favours whoever starts.',
};

/** @type {import('../types.d.ts').Translation<typeof en>} */
const fil = {
  about: 'Ang sariling atin: tuloy-tuloy na hulog, sabayan sa simula.',
  'rule.seeds.n': 'tig-{count} sigay',
  'board.keys': 'Sungkaan. Gamitin ang mga arrow para lumipat; Enter o ang numero ng bahay para tumira.',
  'board.count': '{count} sigay',
  'told.again': 'Sa ulo ang huling sigay: titira ulit si {name}.',
  'told.again.you': 'Sa ulo mo ang huling sigay: tumira ulit.',
  'rule.rounds.n': 'Hanggang {count} round',
  'rule.capture.after_lap': 'Kain lang pagkadaan sa ulo',
  'rule.opening.longest': 'Sabayan, una ang huling tumigil',
  'rule.opening.first_stopped': 'Sabayan, una ang unang tumigil',
  'rule.opening.alternate': 'Salitan mula sa simula',
  'rule.rounds': 'Mga round',
  'rule.opening': 'Simula',
  'rule.capture.after_lap.hint': 'Dapat nakapaghulog muna ang tira sa ulo mo, at may laman ang katapat.',
  'rule.opening.longest.hint': 'Sabay magsisimula. Ang mas matagal maghulog ang unang titira.',
  'rule.opening.first_stopped.hint': 'Sabay magsisimula. Ang unang tumigil ang unang titira.',
  'rule.opening.alternate.hint': 'Simple, pero malaki ang lamang ng mauuna.',
};

/** @type {import('../types.d.ts').Translation<typeof en>} */
const zh = {
  about: '来自菲律宾：接力播撒，双方同时开局。',
  'rule.seeds.n': '每洞 {count} 枚贝壳',
  'board.keys': '菲律宾播棋棋盘。方向键移动，按回车或洞的编号播撒。',
  'board.count': '{count} 枚贝壳',
  'told.again': '最后一枚落入大洞：{name} 再走一次。',
  'told.again.you': '最后一枚落入你的大洞：再走一次。',
  'rule.rounds.n': '最多 {count} 轮',
  'rule.capture.after_lap': '经过大洞后才吃',
  'rule.opening.longest': '同时开局，后停者先走',
  'rule.opening.first_stopped': '同时开局，先停者先走',
  'rule.opening.alternate': '从头轮流走',
  'rule.rounds': '轮数',
  'rule.opening': '开局方式',
  'rule.capture.after_lap.hint': '这一步须先在己方大洞落过子，且对面的洞不为空。',
  'rule.opening.longest.hint': '双方同时开始，播得更久的一方先走。',
  'rule.opening.first_stopped.hint': '双方同时开始，先停下的一方先走。',
  'rule.opening.alternate.hint': '规则简单，但先手优势很大。',
};

export const strings = { en, fil, zh };
