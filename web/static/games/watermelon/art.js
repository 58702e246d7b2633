import { svg } from '../../lib/dom.js';
import { fileUrl } from '../../lib/paths.js';

/** @typedef {import('../surface.js').Spot} Spot */

export const POINTS = 'abcdefghijklmnopqrstu';
export const SIZE = 736;
export const PIECE_RADIUS = 37;
const RIM = 300;
/** The radius of the inner circle and of the four arcs, which spaces the points of the cross evenly. */
export const STEP = RIM / 3;

/** @type {(radius: number, angle: number) => Spot} Clockwise from north. */
const polar = (radius, angle) => ({ x: radius * Math.sin(angle), y: -radius * Math.cos(angle) });
const QUARTERS = [0, 1, 2, 3].map((quarter) => (quarter * Math.PI) / 2);
/** How far round the rim an arc ends from its own centre. */
const ARC_END = 2 * Math.asin(STEP / RIM / 2);

/** Each point's place with seat 0 near, from `a`. */
const SPOTS = [
  ...QUARTERS.flatMap((angle) => [angle, angle + ARC_END, angle + Math.PI / 2 - ARC_END]).map((angle) =>
    polar(RIM, angle),
  ),
  ...QUARTERS.map((angle) => polar(RIM - STEP, angle)),
  ...QUARTERS.map((angle) => polar(STEP, angle)),
  polar(0, 0),
];

/**
 * The curved lines, each clockwise about its own centre, with its radius.
 * @type {[string, number][]}
 */
const CURVES = [
  ['abcdefghijkla', RIM],
  ['qrstq', STEP],
  ['bml', STEP],
  ['enc', STEP],
  ['hof', STEP],
  ['kpi', STEP],
];

/** @type {(point: string, near: number) => Spot} */
export function spotOf(point, near) {
  const { x, y } = SPOTS[POINTS.indexOf(point)];
  return near ? { x: -x, y: -y } : { x, y };
}

/**
 * Evenly spaced spots on the line from a point to its neighbour, curved if the line is.
 * @type {(from: string, to: string, near: number) => Spot[]}
 */
export function along(from, to, near) {
  const start = spotOf(from, near);
  const end = spotOf(to, near);
  const dx = end.x - start.x;
  const dy = end.y - start.y;
  const chord = Math.hypot(dx, dy);
  const [line, radius] = CURVES.find(([points]) => points.includes(from + to) || points.includes(to + from)) ?? ['', 0];
  return Array.from({ length: 13 }, (_, at) => {
    const part = at / 12;
    const bulge =
      radius && Math.sqrt(radius ** 2 - (chord * (part - 0.5)) ** 2) - Math.sqrt(radius ** 2 - (chord / 2) ** 2);
    const outward = (line.includes(from + to) ? bulge : -bulge) / chord;
    return { x: start.x + dx * part + dy * outward, y: start.y + dy * part - dx * outward };
  });
}

/** A slice through a melon, with the lines cut in its face. */
export function drawMelon() {
  const arcs = CURVES.slice(2).map(([points]) => {
    const start = spotOf(points[0], 0);
    const end = spotOf(points[2], 0);
    return `M${start.x} ${start.y}A${STEP} ${STEP} 0 0 1 ${end.x} ${end.y}`;
  });
  return [
    svg('circle.shade', { r: 366, cy: 10 }),
    svg('circle', { r: 364, fill: '#1b5636' }),
    svg('circle', {
      r: 354,
      fill: 'none',
      stroke: '#4fa85c',
      'stroke-width': 20,
      pathLength: 240,
      'stroke-dasharray': '4 3 2 3 5 3',
    }),
    svg('circle', { r: 346, fill: '#b9dc8f' }),
    svg('circle.pith', { r: 339 }),
    svg('circle.flesh', { r: RIM }),
    svg(
      'g.lines',
      svg('circle', { r: RIM }),
      svg('circle', { r: STEP }),
      svg('path', { d: `M0 ${-RIM}V${RIM}M${-RIM} 0H${RIM}${arcs.join('')}` }),
    ),
  ];
}

/**
 * A piece covers its point's letter, so it bears the letter itself.
 * @type {(seat: number | string, point: string) => SVGElement}
 */
export const drawPiece = (seat, point) =>
  svg(
    'g.piece',
    svg('circle.shade', { r: PIECE_RADIUS + 1, cy: 5 }),
    svg('image', {
      href: fileUrl(`images/seat-${seat}.svg`),
      x: -PIECE_RADIUS,
      y: -PIECE_RADIUS,
      width: 2 * PIECE_RADIUS,
      height: 2 * PIECE_RADIUS,
    }),
    svg('text', { y: -2 }, point),
  );
