import { startFrom } from '../mancala/lessons.js';

export const introduction = {
  en: 'The Philippine mancala is played with shells on a boat-shaped board, the sungkaan. Whoever ends with more shells in their store wins. Here you are Red, and the near row is yours.',
  fil: 'Nilalaro ang sungka gamit ang mga sigay sa hugis-bangkang sungkaan. Panalo ang may mas maraming sigay sa ulo sa huli. Dito, ikaw ang Pula at sa iyo ang malapit na hanay.',
  zh: '菲律宾播棋（Sungka）用贝壳在船形棋盘上进行，终局时大洞里贝壳多的一方获胜。这里你是红方，靠近你的一排是你的。',
};

/** @type {import('../types.d.ts').Lesson[]} */
export const lessons = [
  {
    id: 'sow',
    line: startFrom([0, 0, 0, 4, 3], [0, 0, 2, 2, 2]),
    en: {
      title: 'Sow',
      text: 'Lift the shells from one of your pits and drop one in each hole that follows, skipping your opponent’s store. Your turn ends when the last falls in an empty pit. If you are used to sowing clockwise, mirror the board in Settings.',
      task: 'press one of your pits.',
    },
    fil: {
      title: 'Maghulog',
      text: 'Damputin ang mga sigay sa isang bahay mo at maghulog ng tig-isa sa bawat kasunod na butas, maliban sa ulo ng kalaro. Tapos ang tira kapag sa bakanteng bahay nahulog ang huli. Kung sanay ka sa pakanang ikot, baguhin ito sa Mga setting.',
      task: 'pindutin ang isang bahay mo.',
    },
    zh: {
      title: '播撒',
      text: '拿起己方一个洞里的贝壳，依次每洞放一枚，跳过对方的大洞。最后一枚落入空洞时回合结束。习惯顺时针的话，可在“设置”中镜像棋盘。',
      task: '点按你的一个洞。',
    },
  },
  {
    id: 'relay',
    line: startFrom([2, 0, 3, 0, 0], [0, 2, 0, 2, 1]),
    goal: 'relay',
    en: {
      title: 'Relay',
      text: 'If the last shell falls in a pit that holds others, on either side, lift them all and sow on. One move can go round the board many times.',
      task: 'start a relay.',
    },
    fil: {
      title: 'Magpatuloy',
      text: 'Kapag sa bahay na may laman nahulog ang huling sigay, sa alinmang panig, damputin lahat at magpatuloy. Puwedeng makailang ikot ang isang tira.',
      task: 'tumira nang makapagpatuloy.',
    },
    zh: {
      title: '接力',
      text: '最后一枚落入有贝壳的洞（不论哪一方），就全部拿起继续播撒。一步棋可能绕棋盘好几圈。',
      task: '走出一次接力。',
    },
  },
  {
    id: 'again',
    line: startFrom([1, 0, 3, 0, 2], [0, 2, 0, 1, 0]),
    goal: 'again',
    en: {
      title: 'Go again',
      text: 'If the last shell falls in your store, choose another pit.',
      task: 'end in your store.',
    },
    fil: {
      title: 'Tumira ulit',
      text: 'Kapag sa ulo mo nahulog ang huling sigay, pumili ng panibagong bahay.',
      task: 'magtapos sa ulo mo.',
    },
    zh: { title: '再走一次', text: '最后一枚落入自己的大洞，就再选一个洞。', task: '让最后一枚落入你的大洞。' },
  },
  {
    id: 'capture',
    line: startFrom([0, 2, 0, 0, 2], [0, 7, 0, 1, 2]),
    goal: 'capture',
    en: {
      title: 'Capture',
      text: 'If you end in an empty pit of your own row, and the facing pit holds shells, they all go to your store with your own.',
      task: 'capture the seven shells.',
    },
    fil: {
      title: 'Kumain',
      text: 'Kapag natapos ka sa bakanteng bahay mo at may laman ang katapat, mapupunta lahat iyon sa ulo mo kasama ang sigay mo.',
      task: 'kainin ang pitong sigay.',
    },
    zh: {
      title: '吃子',
      text: '最后一枚落入己方空洞且对面有贝壳时，这些贝壳连同你的那枚都收入你的大洞。',
      task: '吃掉那七枚贝壳。',
    },
  },
  {
    id: 'race',
    line: { rules: { pits: 5, seeds: 3 }, moves: [{ seat: 1, move: '3' }] },
    en: {
      title: 'The race',
      text: 'Both players start at once. Each chooses a pit in secret, then both hands sow at the same pace. Once both have stopped, you take turns, starting with whoever kept going longer.',
      task: 'Green has chosen. Choose yours.',
    },
    fil: {
      title: 'Ang sabayan',
      text: 'Sabay magsisimula ang dalawa. Palihim na pipili ng bahay ang bawat isa, saka sabay na maghuhulog sa iisang bilis. Kapag tumigil na pareho, salitan na, at una ang mas tumagal.',
      task: 'nakapili na ang Berde. Ikaw naman.',
    },
    zh: {
      title: '同时开局',
      text: '开局时双方各自悄悄选一个洞，然后以相同的速度同时播撒。都停下后改为轮流走，播得更久的一方先走。',
      task: '绿方已经选好，该你选了。',
    },
  },
  {
    id: 'rounds',
    line: startFrom([0, 0, 0, 0, 1], [0, 0, 0, 0, 0], [19, 10], { seeds: 3, rounds: 2 }),
    goal: 'round',
    en: {
      title: 'Rounds and burnt pits',
      text: 'A player with an empty row is passed over, and the round ends when both rows are empty. If you play more rounds, each refills their row from their store. A pit that can’t be filled is burnt, and is skipped for that round.',
      task: 'end the round, and see Green’s pits burn.',
    },
    fil: {
      title: 'Mga round at sunog na bahay',
      text: 'Nilalaktawan ang manlalarong ubos na ang hanay, at tapos ang round kapag ubos na pareho. Kung may kasunod pang round, pupunuin ng bawat isa ang hanay mula sa ulo niya. Sunog ang bahay na hindi mapuno, at lalaktawan ito sa round na iyon.',
      task: 'tapusin ang round at tingnang masunog ang mga bahay ng Berde.',
    },
    zh: {
      title: '多轮与烧毁的洞',
      text: '一方的小洞全空时跳过其回合，两排都空则本轮结束。若下多轮，各自用大洞里的贝壳重新填洞；填不满的洞即被烧毁，该轮双方都跳过它。',
      task: '结束本轮，看看绿方哪些洞被烧毁。',
    },
  },
];
