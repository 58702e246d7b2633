import { h, set, svg } from '../lib/dom.js';

const WIDTH = 300;
const HEIGHT = 100;

/**
 * A game's course from left to right: values from -1 to 1, filled upward for seat 0 and downward for seat 1.
 * It needs analysis.css.
 * @param {number[]} values One for each position.
 * @param {string} label
 * @param {(ply: number) => void} seek
 */
export function leadChart(values, label, seek) {
  const steps = Math.max(1, values.length - 1);
  const x = (/** @type {number} */ ply) => (WIDTH * ply) / steps;
  const line = values.map((value, ply) => `${x(ply)},${(HEIGHT / 2) * (1 - 0.92 * value)}`).join(' ');
  // A nested drawing clips what it holds to its own half.
  const half = (/** @type {number} */ seat) => {
    const y = (seat * HEIGHT) / 2;
    const height = HEIGHT / 2;
    const area = svg('polygon', { 'data-seat': seat, points: `0,${height} ${line} ${WIDTH},${height}` });
    return svg('svg', { y, width: WIDTH, height, viewBox: `0 ${y} ${WIDTH} ${height}` }, area);
  };
  const cursor = svg('line.cursor', { y2: HEIGHT });
  const drawing = svg(
    'svg.chart',
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: 'none', role: 'img', 'aria-label': label },
    [half(0), half(1), svg('path.axis', { d: `M0 ${HEIGHT / 2}H${WIDTH}` }), svg('polyline', { points: line }), cursor],
  );
  drawing.addEventListener('click', ({ clientX }) => {
    const { left, width } = drawing.getBoundingClientRect();
    seek(Math.round(((clientX - left) / width) * steps));
  });
  return {
    element: h('figure', drawing, h('figcaption.stack', h('small', label))),
    point: (/** @type {number} */ ply) => set(cursor, { x1: x(ply), x2: x(ply) }),
  };
}
