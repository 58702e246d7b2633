import { filledBoard } from '../mancala/game.js';
import { startFrom } from '../mancala/lessons.js';

export const introduction = {
  en: 'Each player has a row of pits and a store. Whoever ends with more seeds in their store wins. Here you are Red, and the near row is yours.',
  fil: 'May isang hanay ng bahay at isang ulo ang bawat manlalaro. Panalo ang may mas maraming buto sa ulo sa huli. Dito, ikaw ang Pula at sa iyo ang malapit na hanay.',
  zh: '每方有一排小洞和一个大洞，终局时大洞里种子多的一方获胜。这里你是红方，靠近你的一排是你的。',
};

/** @type {import('../types.d.ts').Lesson[]} */
export const lessons = [
  {
    id: 'sow',
    line: startFrom([2, 2, 4, 4], [3, 3, 3, 3]),
    en: {
      title: 'Sow',
      text: 'Lift all the seeds from one of your pits, and drop one in each hole that follows, anticlockwise. You drop one in your own store, but skip your opponent’s.',
      task: 'press any of your pits.',
    },
    fil: {
      title: 'Maghulog',
      text: 'Damputin ang lahat ng buto sa isang bahay mo at maghulog ng tig-isa sa bawat kasunod na butas, pakaliwa ang ikot. Hinuhulugan ang sarili mong ulo, pero nilalaktawan ang sa kalaro.',
      task: 'pindutin ang alinmang bahay mo.',
    },
    zh: {
      title: '播撒',
      text: '拿起己方一个洞里的全部种子，按逆时针方向每洞放一颗。经过自己的大洞要放，对方的大洞则跳过。',
      task: '点按你的任意一个洞。',
    },
  },
  {
    id: 'again',
    line: startFrom([2, 3, 1, 4], [2, 2, 2, 2]),
    goal: 'again',
    en: {
      title: 'Go again',
      text: 'If your last seed falls in your store, you move again. A good player strings several such moves together.',
      task: 'find the pit that ends in your store.',
    },
    fil: {
      title: 'Tumira ulit',
      text: 'Kapag sa ulo mo nahulog ang huling buto, titira ka ulit. Napagdurugtong ng magaling na manlalaro ang ganitong mga tira.',
      task: 'hanapin ang bahay na matatapos sa ulo mo.',
    },
    zh: {
      title: '再走一次',
      text: '最后一颗种子落入自己的大洞，就可以再走一次。高手能连走好几步。',
      task: '找出正好落入大洞的那个洞。',
    },
  },
  {
    id: 'capture',
    line: startFrom([0, 1, 0, 3], [2, 6, 1, 2]),
    goal: 'capture',
    en: {
      title: 'Capture',
      text: 'If your last seed falls in an empty pit of your own row, it goes to your store with all the seeds that face it. Some play that nothing is taken when the facing pit is empty: you can choose either rule.',
      task: 'capture the six seeds.',
    },
    fil: {
      title: 'Kumain',
      text: 'Kapag sa bakanteng bahay mo nahulog ang huling buto, mapupunta ito sa ulo mo kasama ang lahat ng nasa katapat. Sa iba, walang makukuha kapag bakante ang katapat: puwedeng piliin ang alinman.',
      task: 'kainin ang anim na buto.',
    },
    zh: {
      title: '吃子',
      text: '最后一颗落入己方的空洞时，它连同对面洞里的全部种子都收入你的大洞。也有“对面为空则不吃”的玩法，两种规则都可以选。',
      task: '吃掉那六颗种子。',
    },
  },
  {
    id: 'end',
    line: startFrom([0, 0, 0, 1], [1, 0, 2, 0], [12, 8]),
    goal: 'sweep',
    en: {
      title: 'The end',
      text: 'The game ends as soon as either row is empty. Seeds that are left go to the owner of their row, and the larger store wins.',
      task: 'sow your last seed, and win.',
    },
    fil: {
      title: 'Ang katapusan',
      text: 'Tapos ang laro kapag naubos ang alinmang hanay. Ang natirang buto ay sa may-ari ng hanay, at panalo ang mas maraming laman ang ulo.',
      task: 'ihulog ang huli mong buto at manalo.',
    },
    zh: {
      title: '终局',
      text: '任何一排变空，对局立即结束。剩下的种子归该排的主人，大洞里多的一方获胜。',
      task: '播下最后一颗，赢下这局。',
    },
  },
  {
    id: 'swap',
    line: {
      rules: { swap: 'on' },
      start: { position: filledBoard(6, 4), seat: 1 },
      moves: [
        { seat: 1, move: '3' },
        { seat: 1, move: '6' },
      ],
    },
    goal: 'swap',
    en: {
      title: 'The swap rule',
      text: 'Whoever starts has the advantage, so you may choose to play with the swap rule. After the opening turn, the second player may swap instead of sowing. The board is turned round, and the starter moves again, from the other side. There is only this one chance.',
      task: 'Green has played the strongest opening. Take it for yourself.',
    },
    fil: {
      title: 'Palitan ng panig',
      text: 'Lamang ang unang titira, kaya puwede ninyong piliing maglaro nang may palitan. Pagkatapos ng unang tira, puwedeng makipagpalit ang pangalawa sa halip na maghulog. Iikot ang board, at titira ulit ang nauna mula sa kabilang panig. Minsan lang ang pagkakataong ito.',
      task: 'pinakamalakas na simula ang itinira ng Berde. Kunin mo ito.',
    },
    zh: {
      title: '交换规则',
      text: '先手占优，所以可以选用交换规则。先手走完第一回合后，后手可以不播撒而选择交换：棋盘转半圈，先手从另一边接着走。机会只有这一次。',
      task: '绿方走出了最强的开局，把它换过来。',
    },
  },
];
