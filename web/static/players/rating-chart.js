import { locale, t } from '../lib/i18n.js';
import { lineChart } from '../ui/line-chart.js';

/** A rating, match by match. @param {Wire.RatingChange[]} changes Newest first, and at least one. */
export function ratingChart(changes) {
  const first = changes[changes.length - 1];
  const last = changes[0];
  const ratings = [first.rating - first.change, ...changes.map(({ rating }) => rating).reverse()];
  const range = Math.max(...ratings) - Math.min(...ratings);
  return lineChart({
    values: ratings,
    step: [25, 50, 100, 200].find((size) => range <= 3 * size) ?? 500,
    label: t('profile.chart', { from: ratings[0], to: last.rating, count: changes.length }),
    ends: [first, last].map(({ created_at }) =>
      new Date(created_at).toLocaleDateString(locale, { dateStyle: 'medium' }),
    ),
  });
}
