// The progress page's table of pupils.
import { fill, h, set } from '../lib/dom.js';
import { locale, t } from '../lib/i18n.js';

const FIGURES = /** @type {const} */ ([
  'games',
  'wins',
  'draws',
  'losses',
  'played_ms',
  'puzzles_solved',
  'lessons_finished',
]);
/** @typedef {'label' | typeof FIGURES[number]} Column */

/** @param {number} ms */
export function timeText(ms) {
  if (ms > 0 && ms < 60_000) return t('progress.underMinute');
  const minutes = Math.round(ms / 60_000);
  if (minutes < 60) return t('progress.minutes', { minutes });
  return t('progress.hours', { hours: Math.floor(minutes / 60), minutes: minutes % 60 });
}

/** @type {(pupil: Wire.PupilProgress, name: typeof FIGURES[number]) => string | number} */
function figureText(pupil, name) {
  if (name === 'played_ms') return timeText(pupil.played_ms);
  return name === 'puzzles_solved' && pupil.puzzles_tried ? `${pupil[name]}/${pupil.puzzles_tried}` : pupil[name];
}

/** Each figure's name and value. @param {Wire.PupilProgress} pupil */
export const figuresOf = (pupil) => FIGURES.map((name) => [t(`progress.${name}`), figureText(pupil, name)]);

/** @type {(pupil: Wire.PupilProgress, link: string) => HTMLElement} */
function row(pupil, link) {
  const last = pupil.last_played_at;
  const date = last && new Date(last).toLocaleDateString(locale, { day: 'numeric', month: 'short' });
  return h(
    'tr',
    h(
      'th',
      { scope: 'row' },
      h('a', { href: link }, h('bdi', pupil.label)),
      date && h('small', t('progress.last', { date })),
    ),
    figuresOf(pupil).map(([, value]) => h('td.number', value)),
  );
}

/**
 * A press on a column's head sorts by it, and the next press the other way.
 * @param {(pupil: Wire.PupilProgress) => string} linkTo
 */
export function progressTable(linkTo) {
  const names = new Intl.Collator(locale, { numeric: true });
  /** @type {Wire.PupilProgress[]} */
  let pupils = [];
  /** Null keeps the order of the teacher's list. @type {Column | null} */
  let sortedBy = null;
  let isAscending = true;
  const body = h('tbody');
  /** @type {Column[]} */
  const columns = ['label', ...FIGURES];
  const heads = columns.map((column) => {
    const sort = () => {
      isAscending = sortedBy === column ? !isAscending : column === 'label';
      sortedBy = column;
      show(pupils);
    };
    const control = h('button', { type: 'button', onclick: sort }, t(`progress.${column}`));
    return h('th', { scope: 'col', class: column === 'label' ? null : 'number' }, control);
  });

  /** @type {(one: Wire.PupilProgress, other: Wire.PupilProgress) => number} */
  function compare(one, other) {
    if (!sortedBy) return 0;
    const order = sortedBy === 'label' ? names.compare(one.label, other.label) : one[sortedBy] - other[sortedBy];
    return isAscending ? order : -order;
  }

  /** @param {Wire.PupilProgress[]} latest */
  function show(latest) {
    pupils = latest;
    const direction = isAscending ? 'ascending' : 'descending';
    columns.forEach((column, at) => set(heads[at], { 'aria-sort': column === sortedBy ? direction : null }));
    fill(
      body,
      [...pupils].sort(compare).map((pupil) => row(pupil, linkTo(pupil))),
    );
  }

  const table = h('table.progress-table', { 'aria-label': t('progress.table') }, h('thead', h('tr', heads)), body);
  return { element: h('div.scroll', table), show };
}
