// Games and players, day by day.
import { h } from '../../lib/dom.js';
import { locale, t } from '../../lib/i18n.js';
import { numberText } from '../../tournaments/labels.js';
import { lineChart } from '../../ui/line-chart.js';
import { loadingNotice } from './source.js';

const SERIES = /** @type {const} */ (['games', 'players']);
const dates = new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeZone: 'UTC' });
const compact = new Intl.NumberFormat(locale, { notation: 'compact' });

/** How many minutes this device is ahead of UTC. */
export const utcOffset = () => -Math.round(new Date().getTimezoneOffset() / 15) * 15;

function zoneText() {
  const minutes = Math.abs(utcOffset());
  if (!minutes) return 'UTC';
  return `UTC${utcOffset() < 0 ? '−' : '+'}${Math.floor(minutes / 60)}${minutes % 60 ? `:${minutes % 60}` : ''}`;
}

/** @param {Wire.DailyCount} day */
const dateText = ({ date }) => dates.format(new Date(date));

/**
 * A round number that makes a grid of five lines at most.
 * @param {number} most
 */
function stepFor(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, most / 4)));
  return power * ([1, 2, 5].find((factor) => most < 4 * factor * power) ?? 10);
}

/** @type {(name: (typeof SERIES)[number], days: Wire.DailyCount[]) => HTMLElement} */
function chart(name, days) {
  const values = days.map((day) => day[name]);
  const most = Math.max(...values);
  const today = days[days.length - 1];
  const best = days[values.lastIndexOf(most)];
  const title = t(`overview.chart.${name}`);
  const summary = most
    ? t('overview.chart.summary', { today: numberText(today[name]), most: numberText(most), date: dateText(best) })
    : t('overview.chart.empty');
  const ends = [dateText(days[0]), dateText(today)];
  const label = t('overview.chart.label', { title, from: ends[0], to: ends[1] });
  return h(
    'div.stack.tight',
    h('h3', title),
    h('small', summary),
    lineChart({ values, step: stepFor(most), least: 0, format: compact.format, label, ends }),
  );
}

/** @param {Wire.DailyCount[]} days */
function table(days) {
  const row = (/** @type {Wire.DailyCount} */ day) =>
    h(
      'tr',
      h('th', { scope: 'row' }, dateText(day)),
      SERIES.map((name) => h('td.number', numberText(day[name]))),
    );
  const heads = SERIES.map((name) => h('th.number', { scope: 'col' }, t(`overview.chart.${name}`)));
  return h(
    'table',
    h('thead', h('tr', h('th', { scope: 'col' }, t('overview.day')), heads)),
    h('tbody', days.map(row).reverse()),
  );
}

/** @param {import('./source.js').Source<Wire.DailyCounts>} source */
export function dailyCharts(source) {
  if (!source.data) return loadingNotice(source);
  const { days } = source.data;
  return [
    loadingNotice(source),
    h(
      'div.grid',
      SERIES.map((name) => chart(name, days)),
    ),
    h('small', t('overview.chart.note', { zone: zoneText() })),
    h('details', h('summary', t('overview.table')), table(days)),
  ];
}
