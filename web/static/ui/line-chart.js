// It needs ui/line-chart.css.
import { h, svg } from '../lib/dom.js';

const WIDTH = 340;
const HEIGHT = 150;
const LEFT = 36;
const PAD = 10;

/**
 * Values from left to right, over a grid.
 * @param {object} chart
 * @param {number[]} chart.values At least two.
 * @param {number} chart.step From one line of the grid to the next.
 * @param {number} [chart.least] The grid reaches down to this.
 * @param {(value: number) => string} [chart.format] For the figures beside the grid.
 * @param {string} chart.label What it shows, for a screen reader.
 * @param {string[]} chart.ends The words under its two ends.
 */
export function lineChart({ values, step, least = Math.min(...values), format = String, label, ends }) {
  const low = Math.floor(least / step) * step;
  const high = (Math.floor(Math.max(...values) / step) + 1) * step;
  const last = values.length - 1;
  const x = (/** @type {number} */ at) => LEFT + ((WIDTH - LEFT - PAD) * at) / last;
  const y = (/** @type {number} */ value) => PAD + ((HEIGHT - 2 * PAD) * (high - value)) / (high - low);
  const grid = Array.from({ length: (high - low) / step + 1 }, (_, at) => low + at * step).map((value) => [
    svg('path', { d: `M${LEFT} ${y(value)}H${WIDTH}` }),
    svg('text', { x: LEFT - 6, y: y(value) + 4 }, format(value)),
  ]);
  return h(
    'figure',
    svg(
      'svg.line-chart',
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': label },
      grid,
      svg('polyline', { points: values.map((value, at) => `${x(at)},${y(value)}`).join(' ') }),
      svg('circle', { cx: x(last), cy: y(values[last]), r: 4 }),
    ),
    h(
      'figcaption.row.spread',
      ends.map((text) => h('small', text)),
    ),
  );
}
