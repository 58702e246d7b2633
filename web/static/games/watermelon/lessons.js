import { POINTS } from './art.js';

/**
 * A position with seat 0 to move, from the points that each seat holds.
 * @type {(own: string, other: string) => import('../types.d.ts').Lesson['line']}
 */
function startFrom(own, other) {
  const board = [...POINTS].map((point) => (own.includes(point) ? '0' : other.includes(point) ? '1' : '.'));
  return { start: { position: { board: board.join(''), to_place: [0, 0] }, seat: 0 } };
}

export const introduction = {
  en: 'A Chinese game of surrounding, on a board like a sliced melon. Each player has six pieces. Here yours are the red slices.',
  fil: 'Larong Tsino ng pagpapalibot, sa board na parang hiniwang pakwan. Tig-anim ang piyesa. Dito, sa iyo ang mga pulang hiwa.',
  zh: '西瓜棋是中国民间的围吃棋，棋盘像切开的西瓜。每方六枚棋子，这里红色的是你的。',
};

/** @type {import('../types.d.ts').Lesson[]} */
export const lessons = [
  {
    id: 'place',
    line: {},
    en: {
      title: 'Place',
      text: 'Take turns to put a piece on any empty point, until all twelve are down. Nothing is captured yet. You can also skip this, and play from a fixed start.',
      task: 'press any point.',
    },
    fil: {
      title: 'Maglagay',
      text: 'Salitang maglagay ng piyesa sa alinmang bakanteng punto hanggang mailagay ang labindalawa. Wala pang kainan. Puwede rin itong laktawan at magsimula sa nakaayos na puwesto.',
      task: 'pindutin ang alinmang punto.',
    },
    zh: {
      title: '布子',
      text: '双方轮流把棋子放在任意空点上，直到十二枚放完，这时还不吃子。也可以跳过布子，采用固定开局。',
      task: '点按任意一个点。',
    },
  },
  {
    id: 'step',
    line: { rules: { setup: 'fixed' } },
    en: {
      title: 'Step',
      text: 'A move takes one piece along a line to the next point, which must be empty.',
      task: 'press a piece and then a point, or drag it.',
    },
    fil: {
      title: 'Humakbang',
      text: 'Sa bawat tira, ilipat ang isang piyesa sa guhit papunta sa katabing bakanteng punto.',
      task: 'pindutin ang piyesa at saka ang punto, o hilahin ito.',
    },
    zh: { title: '走子', text: '每步沿着线把一枚棋子走到相邻的空点。', task: '先点棋子再点空点，或直接拖动。' },
  },
  {
    id: 'surround',
    line: startFrom('blqt', 'aegi'),
    goal: 'remove',
    en: {
      title: 'Surround',
      text: 'When your step leaves an opposing piece with no empty point beside it, that piece is captured.',
      task: 'shut in the piece on a.',
    },
    fil: {
      title: 'Palibutan',
      text: 'Kapag nawalan ng katabing bakanteng punto ang piyesa ng kalaro dahil sa hakbang mo, kain ito.',
      task: 'kulungin ang piyesa sa a.',
    },
    zh: { title: '围吃', text: '你走一步后，若对方某枚棋子旁边再无空点，它就被吃掉。', task: '围住 a 点的棋子。' },
  },
  {
    id: 'groups',
    line: startFrom('lmd', 'abgis'),
    goal: 'remove',
    en: {
      title: 'Groups',
      text: 'Pieces that are joined by lines live or fall together. A group is safe while any of its pieces has an empty neighbour.',
      task: 'capture two pieces with one step.',
    },
    fil: {
      title: 'Mga pangkat',
      text: 'Sama-samang nabubuhay o nakakain ang magkakadugtong na piyesa. Ligtas ang pangkat hangga’t may katabing bakante ang kahit isa.',
      task: 'kumain ng dalawang piyesa sa isang hakbang.',
    },
    zh: {
      title: '整块吃',
      text: '沿线相连的棋子同生共死：只要其中一枚旁边还有空点，整块就安全。',
      task: '一步吃掉两枚棋子。',
    },
  },
  {
    id: 'end',
    line: startFrom('qrto', 'uck'),
    goal: 'remove',
    en: {
      title: 'The end',
      text: 'A player left with two pieces loses. It is a draw if a position stands three times, or after 100 steps with no capture (30 when both have three pieces).',
      task: 'win in one step.',
    },
    fil: {
      title: 'Ang katapusan',
      text: 'Talo ang matirhan ng dalawang piyesa. Tabla kapag tatlong beses naulit ang posisyon, o makalipas ang 100 hakbang na walang kain (30 kung tigtatlo na ang piyesa).',
      task: 'manalo sa isang hakbang.',
    },
    zh: {
      title: '终局',
      text: '只剩两枚棋子的一方输。同一局面出现三次，或连续 100 步没有吃子（双方各剩三子时为 30 步），则为和棋。',
      task: '一步取胜。',
    },
  },
];
