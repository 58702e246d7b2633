import { svg } from '../../lib/dom.js';

/** @typedef {import('./layout.js').Layout} Layout */

const WOODS = {
  kalah: {
    face: ['#e9bd7c', '#dba862', '#e3b370', '#cf9550'],
    edge: '#96602a',
    grain: '#8a5420',
    pit: ['#96602c', '#c08a4b', '#d3a05e'],
  },
  sungka: {
    face: ['#8d4526', '#75341c', '#833d21', '#632916'],
    edge: '#3d170b',
    grain: '#2b0f06',
    pit: ['#1f0b05', '#3d190c', '#512412'],
  },
};
/** Body and rim of each kind of seed. */
const SEEDS = [
  ['#2b1a14', '#0f0806'],
  ['#4d2616', '#21100a'],
  ['#2b1a14', '#0f0806'],
  ['#8f2f1f', '#4a150d'],
];
const SHELLS = [
  ['#fff8e6', '#b99a68'],
  ['#f6e3b8', '#a98450'],
  ['#fdeedd', '#bf9270'],
];

/** @type {(id: string, colours: string[]) => SVGElement} */
const gradient = (id, colours) =>
  svg(
    'linearGradient',
    { id, x2: 0.12, y2: 1 },
    colours.map((colour, at) => svg('stop', { offset: at / (colours.length - 1), 'stop-color': colour })),
  );

/**
 * A melon seed.
 * @type {(colours: string[], at: number) => SVGElement}
 */
const seed = ([body, rim], at) =>
  svg(
    'g',
    { id: `kalah-${at}` },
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
  );

/**
 * A cowrie, mouth up.
 * @type {(colours: string[], at: number) => SVGElement}
 */
const shell = ([body, rim], at) =>
  svg(
    'g',
    { id: `sungka-${at}` },
    svg('path', {
      d: 'M0-14C6-14 10-4 10 3S5 14 0 14-10 10-10 3-6-14 0-14z',
      fill: body,
      stroke: rim,
      'stroke-width': 1.2,
    }),
    svg('path', { d: 'M0-11Q2 0 0 11', fill: 'none', stroke: rim, 'stroke-width': 6, 'stroke-dasharray': '1.2 2.2' }),
    svg('path', {
      d: 'M0-12Q2 0 0 12',
      fill: 'none',
      stroke: '#5a371c',
      'stroke-width': 1.8,
      'stroke-linecap': 'round',
    }),
  );

// One set of paints and shapes serves every board on the page.
document.body.append(
  svg(
    'svg.visually-hidden',
    { 'aria-hidden': true },
    svg(
      'defs',
      Object.entries(WOODS).map(([game, { face, pit }]) => [
        gradient(`${game}-face`, face),
        gradient(`${game}-pit`, pit),
      ]),
      gradient('lip', ['#00000080', '#00000010', '#ffffff70']),
      SEEDS.map(seed),
      SHELLS.map(shell),
    ),
  ),
);

/** @type {(game: string, variety: number) => SVGElement} */
export const drawSeed = (game, variety) =>
  svg('use', { href: `#${game}-${variety % (game === 'kalah' ? SEEDS : SHELLS).length}` });

/**
 * The board's edge, `inset` units in: a plank for Kalah, a boat for Sungka.
 * @type {(layout: Layout, inset: number) => string}
 */
function outline({ game, length, half, pits }, inset) {
  const y = half - inset;
  if (game === 'kalah') {
    const [x, r] = [length / 2 - inset, 78 - inset];
    return `M${r - x} ${-y}H${x - r}q${r} 0 ${r} ${r}V${y - r}q0 ${r} ${-r} ${r}H${r - x}q${-r} 0 ${-r} ${-r}V${r - y}q0 ${-r} ${r} ${-r}z`;
  }
  const [side, tip] = [50 * pits - 60, length / 2 - inset * 1.5];
  const bow = (/** @type {number} */ s) =>
    `L${s * side} ${-s * y}C${s * (side + 130)} ${-s * y} ${s * (tip - 55)} ${-s * y * 0.5} ${s * tip} 0` +
    `C${s * (tip - 55)} ${s * y * 0.5} ${s * (side + 130)} ${s * y} ${s * side} ${s * y}`;
  return `M0 ${-y}${bow(1)}${bow(-1)}z`;
}

/**
 * Long, uneven lines that stay inside the outline.
 * @param {Layout} layout
 */
function grain({ game, length, half, pits }) {
  let path = '';
  for (let line = 0, y = 16 - half; y < half - 14; line++, y += 7 + ((line * 7) % 11)) {
    const edge = Math.abs(y / half);
    const reach = game === 'kalah' ? length / 2 - 12 - 50 * edge ** 6 : 50 * pits + 150 - 190 * edge ** 2;
    const sway = 9 * Math.sin(line * 1.9) * (1.1 - edge);
    path += `M${-reach} ${y}q${reach / 4} ${sway} ${reach * 0.6} 0t${reach * 0.8} 0 ${reach * 0.6} 0`;
  }
  return path;
}

/** @param {Layout} layout */
export function drawHull(layout) {
  const { game, upright, length } = layout;
  const { edge, grain: vein } = WOODS[game];
  const turn = upright ? 'rotate(90)' : '';
  const carving = `M${length / 2 - 52} -20l18 20-18 20m14-32l11 12-11 12`;
  return [
    svg('path.shade', { d: outline(layout, -3), transform: `translate(0 15) ${turn}` }),
    svg('path', { d: outline(layout, 0), transform: `translate(0 9) ${turn}`, fill: edge }),
    svg(
      'g',
      { transform: turn || null, fill: 'none' },
      svg('path', { d: outline(layout, 0), fill: `url(#${game}-face)`, stroke: edge, 'stroke-width': 1.5 }),
      svg('path', { d: grain(layout), stroke: vein, opacity: 0.15, 'stroke-width': 1.4 }),
      svg('path', { d: outline(layout, 3), stroke: '#fff', opacity: 0.2, 'stroke-width': 2 }),
      game === 'sungka' && [
        svg('path.inlay', { d: outline(layout, 10), 'stroke-dasharray': '0 11' }),
        [0, 180].map((angle) => svg('path.inlay.carved', { d: carving, transform: `rotate(${angle})` })),
      ],
    ),
  ];
}

/**
 * A hollow's shape, `grow` units larger.
 * @type {(game: string, radii: number[], grow: number, look: Record<string, string | number>) => SVGElement}
 */
export function hollow(game, radii, grow, look) {
  const [x, y] = radii.map((radius) => radius + grow);
  return svg('rect', {
    x: -x,
    y: -y,
    width: 2 * x,
    height: 2 * y,
    ...(game === 'kalah' ? { rx: Math.min(x, y) } : { rx: x, ry: y }),
    ...look,
  });
}
