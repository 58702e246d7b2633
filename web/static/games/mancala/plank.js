import { svg } from '../../lib/dom.js';

/** The body and rim of each variety. */
const SEEDS = [
  ['#2b1a14', '#0f0806'],
  ['#4d2616', '#21100a'],
  ['#2b1a14', '#0f0806'],
  ['#8f2f1f', '#4a150d'],
];

/** @param {string[]} colours */
const melonSeed = ([body, rim]) => [
  svg('path', {
    d: 'M0-15C5-11 10-2 10 5A10 10 0 0 1-10 5C-10-2-5-11 0-15z',
    fill: body,
    stroke: rim,
    'stroke-width': 1.5,
  }),
  svg('path', {
    d: 'M-2-8C-5-4-6 1-6 5',
    fill: 'none',
    stroke: '#fff',
    opacity: 0.5,
    'stroke-width': 2,
    'stroke-linecap': 'round',
  }),
  svg('path', { d: 'M0-15l2.5 3h-5z', fill: '#e8cf9f' }),
];

/**
 * A pale plank with melon seeds, which suits any mancala.
 * @type {import('./look.d.ts').Look}
 */
export const PLANK = {
  lying: { end: 134, store: 50, widest: 58, spine: 27 },
  upright: { end: 130, store: 50, widest: 92, spine: 44 },
  wood: {
    face: ['#e9bd7c', '#dba862', '#e3b370', '#cf9550'],
    edge: '#96602a',
    grain: '#8a5420',
    pit: ['#96602c', '#c08a4b', '#d3a05e'],
  },
  colours: { '--engraved': '#3a1f08', '--legal': '#fff3c4' },
  seeds: () => SEEDS.map(melonSeed),
  storeAcross: (rows, upright, fontSize) => rows - (upright ? 0.6 * fontSize : 0),
  corners: (x, y) => ({ rx: Math.min(x, y) }),
  outline({ length, half }, inset) {
    const x = length / 2 - inset;
    const y = half - inset;
    const r = 78 - inset;
    return `M${r - x} ${-y}H${x - r}q${r} 0 ${r} ${r}V${y - r}q0 ${r} ${-r} ${r}H${r - x}q${-r} 0 ${-r} ${-r}V${r - y}q0 ${-r} ${r} ${-r}z`;
  },
  grainReach: ({ length }, edge) => length / 2 - 12 - 50 * edge ** 6,
};
