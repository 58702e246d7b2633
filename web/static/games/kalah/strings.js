const en = {
  about: 'The game sold as “Mancala”. Sow, capture, go again.',
  'rule.seeds.n': { one: '{count} seed each', other: '{count} seeds each' },
  'board.keys': 'Kalah board. Arrow keys move between pits; Enter or a pit’s number sows it.',
  'board.count': { one: '{count} seed', other: '{count} seeds' },
  'told.again': 'Last seed in the store: {name} goes again.',
  'told.again.you': 'Last seed in your store: go again.',
  'rule.swap': 'Swap rule',
  'rule.swap.off': 'No swap',
  'rule.swap.off.hint': 'Each player keeps their side.',
  'rule.swap.on': 'Second player may swap',
  'rule.swap.on.hint':
    'After the opening turn, the second player may take the starter’s side instead of sowing. So it pays to open evenly.',
  'move.swap': 'swap',
  'board.swap': 'Swap',
  'board.swap.does': 'Swap sides: take {name}’s row and store (key S)',
  'turn.swap': '{name} may sow or swap',
  'turn.swap.you': 'Your turn: sow or swap',
  'told.swap': '{name} swapped sides.',
  'told.swap.you': 'You swapped sides.',
  'told.swapped': 'The rows and stores changed hands.',
};

/** @type {import('../types.d.ts').Translation<typeof en>} */
const fil = {
  about: 'Ang larong kilala bilang “Mancala”. Maghulog, kumain, umulit.',
  'rule.seeds.n': 'tig-{count} buto',
  'board.keys': 'Board ng Kalah. Gamitin ang mga arrow para lumipat; Enter o ang numero ng bahay para tumira.',
  'board.count': '{count} buto',
  'told.again': 'Sa ulo ang huling buto: titira ulit si {name}.',
  'told.again.you': 'Sa ulo mo ang huling buto: tumira ulit.',
  'rule.swap': 'Palitan ng panig',
  'rule.swap.off': 'Walang palitan',
  'rule.swap.off.hint': 'Hindi nagpapalit ng panig.',
  'rule.swap.on': 'Puwedeng makipagpalit ang pangalawa',
  'rule.swap.on.hint':
    'Pagkatapos ng unang tira, puwedeng kunin ng pangalawa ang panig ng nauna sa halip na maghulog. Kaya mainam ang patas na simula.',
  'move.swap': 'palit',
  'board.swap': 'Palit',
  'board.swap.does': 'Palit ng panig: kunin ang hanay at ulo ni {name} (key na S)',
  'turn.swap': '{name}: tumira o magpalit',
  'turn.swap.you': 'Tira mo na, o magpalit',
  'told.swap': 'Nakipagpalit si {name}.',
  'told.swap.you': 'Nakipagpalit ka.',
  'told.swapped': 'Nagkapalit ang mga hanay at ulo.',
};

/** @type {import('../types.d.ts').Translation<typeof en>} */
const zh = {
  about: '最常见的播棋：播撒、吃子、连走。',
  'rule.seeds.n': '每洞 {count} 颗种子',
  'board.keys': '卡拉棋棋盘。方向键移动，按回车或洞的编号播撒。',
  'board.count': '{count} 颗种子',
  'told.again': '最后一颗落入大洞：{name} 再走一次。',
  'told.again.you': '最后一颗落入你的大洞：再走一次。',
  'rule.swap': '交换规则',
  'rule.swap.off': '不可交换',
  'rule.swap.off.hint': '双方不换边。',
  'rule.swap.on': '后手可交换',
  'rule.swap.on.hint': '先手走完第一回合后，后手可以不播撒，改为与先手换边。所以开局走得均衡才划算。',
  'move.swap': '交换',
  'board.swap': '交换',
  'board.swap.does': '交换：换到 {name} 的那排小洞和大洞（按 S 键）',
  'turn.swap': '{name} 可播撒或交换',
  'turn.swap.you': '轮到你：播撒或交换',
  'told.swap': '{name} 选择了交换。',
  'told.swap.you': '你选择了交换。',
  'told.swapped': '双方的小洞和大洞已互换。',
};

export const strings = { en, fil, zh };
