import { svg } from '../../lib/dom.js';

/** @typedef {import('./layout.js').Layout} Layout */

const LIP = ['#00000080', '#00000010', '#ffffff70'];

/**
 * By game, how many varieties of seed `definePaints` has put on the page.
 * @type {Map<string, number>}
 */
const varieties = new Map();

/** @type {(id: string, colours: string[]) => SVGElement} */
const gradient = (id, colours) =>
  svg(
    'linearGradient',
    { id, x2: 0.12, y2: 1 },
    colours.map((colour, at) => svg('stop', { offset: at / (colours.length - 1), 'stop-color': colour })),
  );

/**
 * Puts a game's gradients and seeds on the page, once for all its boards.
 * @type {(game: Wire.GameKind, look: import('./look.d.ts').Look) => void}
 */
export function definePaints(game, look) {
  if (varieties.has(game)) return;
  const seeds = look.seeds().map((shapes, at) => svg('g', { id: `${game}-${at}` }, shapes));
  const gradients = [
    gradient(`${game}-face`, look.wood.face),
    gradient(`${game}-pit`, look.wood.pit),
    gradient(`${game}-lip`, LIP),
  ];
  document.body.append(svg('svg.visually-hidden', { 'aria-hidden': true }, svg('defs', gradients, seeds)));
  varieties.set(game, seeds.length);
}

/** @type {(game: Wire.GameKind, variety: number) => SVGElement} */
export const drawSeed = (game, variety) => svg('use', { href: `#${game}-${variety % (varieties.get(game) ?? 1)}` });

/**
 * Long, uneven lines that stay inside the outline.
 * @param {Layout} layout
 */
function grain(layout) {
  const { look, half } = layout;
  let path = '';
  for (let line = 0, y = 16 - half; y < half - 14; line++, y += 7 + ((line * 7) % 11)) {
    const edge = Math.abs(y / half);
    const reach = look.grainReach(layout, edge);
    const sway = 9 * Math.sin(line * 1.9) * (1.1 - edge);
    path += `M${-reach} ${y}q${reach / 4} ${sway} ${reach * 0.6} 0t${reach * 0.8} 0 ${reach * 0.6} 0`;
  }
  return path;
}

/** @param {Layout} layout */
export function drawBody(layout) {
  const { game, look, upright } = layout;
  const { outline, wood } = look;
  const turn = upright ? 'rotate(90)' : '';
  return [
    svg('path.shade', { d: outline(layout, -3), transform: `translate(0 15) ${turn}` }),
    svg('path', { d: outline(layout, 0), transform: `translate(0 9) ${turn}`, fill: wood.edge }),
    svg(
      'g',
      { transform: turn || null, fill: 'none' },
      svg('path', { d: outline(layout, 0), fill: `url(#${game}-face)`, stroke: wood.edge, 'stroke-width': 1.5 }),
      svg('path', { d: grain(layout), stroke: wood.grain, opacity: 0.15, 'stroke-width': 1.4 }),
      svg('path', { d: outline(layout, 3), stroke: '#fff', opacity: 0.2, 'stroke-width': 2 }),
      look.ornaments?.(layout),
    ),
  ];
}

/**
 * A hole's hollow, and the ring that highlights it.
 * @type {(layout: Layout, radii: number[]) => SVGElement[]}
 */
export function drawHollow({ game, look }, [x, y]) {
  const shape = { x: -x, y: -y, width: 2 * x, height: 2 * y, ...look.corners(x, y) };
  return [
    svg('rect', { ...shape, fill: `url(#${game}-pit)`, stroke: `url(#${game}-lip)`, 'stroke-width': 3 }),
    svg('rect.ring', shape),
  ];
}
