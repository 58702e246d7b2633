import { svg } from '../../lib/dom.js';
import { MancalaBoard } from '../mancala/board.js';

/** @typedef {import('../mancala/look.d.ts').Look} Look */

export const styles = ['games/mancala/board.css'];

/** @type {import('../types.d.ts').BoardModule['createBoard']} */
export const createBoard = (kind, options) => new MancalaBoard(kind, BOAT, options);

/** The body and rim of each variety. */
const SHELLS = [
  ['#fff8e6', '#b99a68'],
  ['#f6e3b8', '#a98450'],
  ['#fdeedd', '#bf9270'],
];
const INLAY = { stroke: '#f3dfb4', 'stroke-linecap': 'round', 'stroke-linejoin': 'round', opacity: 0.6 };

/** @param {string[]} colours */
const cowrie = ([body, rim]) => [
  svg('path', {
    d: 'M0-14C6-14 10-4 10 3S5 14 0 14-10 10-10 3-6-14 0-14z',
    fill: body,
    stroke: rim,
    'stroke-width': 1.2,
  }),
  svg('path', { d: 'M0-11Q2 0 0 11', fill: 'none', stroke: rim, 'stroke-width': 6, 'stroke-dasharray': '1.2 2.2' }),
  svg('path', { d: 'M0-12Q2 0 0 12', fill: 'none', stroke: '#5a371c', 'stroke-width': 1.8, 'stroke-linecap': 'round' }),
];

/** @type {Look['outline']} */
function outline({ length, half, pits }, inset) {
  const y = half - inset;
  const side = 50 * pits - 60;
  const tip = length / 2 - inset * 1.5;
  const bow = (/** @type {number} */ s) =>
    `L${s * side} ${-s * y}C${s * (side + 130)} ${-s * y} ${s * (tip - 55)} ${-s * y * 0.5} ${s * tip} 0` +
    `C${s * (tip - 55)} ${s * y * 0.5} ${s * (side + 130)} ${s * y} ${s * side} ${s * y}`;
  return `M0 ${-y}${bow(1)}${bow(-1)}z`;
}

/**
 * The sungkaan: a dark boat with cowrie shells.
 * @type {Look}
 */
const BOAT = {
  lying: { end: 186, store: 54, widest: 50, spine: 27 },
  upright: { end: 162, store: 52, widest: 82, spine: 40 },
  canMirror: true,
  wood: {
    face: ['#8d4526', '#75341c', '#833d21', '#632916'],
    edge: '#3d170b',
    grain: '#2b0f06',
    pit: ['#1f0b05', '#3d190c', '#512412'],
  },
  colours: { '--engraved': '#fff1d2', '--legal': '#ffd24d', '--arrow-0': '#ff8d94', '--arrow-1': '#7fd69b' },
  seeds: () => SHELLS.map(cowrie),
  storeAcross: (rows) => 0.62 * rows,
  corners: (rx, ry) => ({ rx, ry }),
  outline,
  grainReach: ({ pits }, edge) => 50 * pits + 150 - 190 * edge ** 2,
  ornaments(body) {
    const carving = `M${body.length / 2 - 52} -20l18 20-18 20m14-32l11 12-11 12`;
    return [
      svg('path', { ...INLAY, d: outline(body, 10), 'stroke-width': 4, 'stroke-dasharray': '0 11' }),
      ...[0, 180].map((angle) =>
        svg('path', { ...INLAY, d: carving, 'stroke-width': 3, transform: `rotate(${angle})` }),
      ),
    ];
  },
};
