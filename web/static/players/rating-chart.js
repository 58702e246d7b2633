import { h, svg } from '../lib/dom.js';
import { locale, t } from '../lib/i18n.js';

const WIDTH = 340;
const HEIGHT = 150;
const LEFT = 36;
const PAD = 10;

/** A rating, match by match. @param {Wire.RatingChange[]} changes Newest first, and at least one. */
export function ratingChart(changes) {
  const first = changes[changes.length - 1];
  const last = changes[0];
  const ratings = [first.rating - first.change, ...changes.map(({ rating }) => rating).reverse()];
  const least = Math.min(...ratings);
  const most = Math.max(...ratings);
  const step = [25, 50, 100, 200].find((size) => most - least <= 3 * size) ?? 500;
  const low = Math.floor(least / step) * step;
  const high = (Math.floor(most / step) + 1) * step;
  const x = (/** @type {number} */ at) => LEFT + ((WIDTH - LEFT - PAD) * at) / changes.length;
  const y = (/** @type {number} */ rating) => PAD + ((HEIGHT - 2 * PAD) * (high - rating)) / (high - low);
  const grid = Array.from({ length: (high - low) / step + 1 }, (_, at) => low + at * step).map((rating) => [
    svg('path', { d: `M${LEFT} ${y(rating)}H${WIDTH}` }),
    svg('text', { x: LEFT - 6, y: y(rating) + 4 }, rating),
  ]);
  const label = t('profile.chart', { from: ratings[0], to: last.rating, count: changes.length });
  const day = (/** @type {string} */ at) =>
    h('small', new Date(at).toLocaleDateString(locale, { dateStyle: 'medium' }));
  return h(
    'figure',
    svg(
      'svg.rating-chart',
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': label },
      grid,
      svg('polyline', { points: ratings.map((rating, at) => `${x(at)},${y(rating)}`).join(' ') }),
      svg('circle', { cx: x(changes.length), cy: y(last.rating), r: 4 }),
    ),
    h('figcaption.row.spread', day(first.created_at), day(last.created_at)),
  );
}
