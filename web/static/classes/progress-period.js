// Which games the progress page counts: a period in the teacher's own days, and a game.
import { GAMES, gameName } from '../games/index.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { field, select } from '../ui/controls.js';
import { midnight, today } from '../ui/local-days.js';

/** @typedef {{ period: string, from: string, to: string, game: string }} Choice The dates count only for `dates`. */

/** The periods that end today, and how many days each has. @type {Record<string, number>} */
const DAYS = { today: 1, week: 7, month: 30 };
const PERIODS = [...Object.keys(DAYS), 'all', 'dates'];
const USUAL_PERIOD = 'month';

/** @type {(query: URLSearchParams) => Choice} */
export const readChoice = (query) => ({
  period: PERIODS.find((period) => period === query.get('period')) ?? USUAL_PERIOD,
  from: query.get('from') ?? '',
  to: query.get('to') ?? '',
  game: GAMES.find((game) => game === query.get('game')) ?? '',
});

/** @param {Choice} choice */
export const isBackwards = ({ period, from, to }) => period === 'dates' && Boolean(from && to) && to < from;

/** As the routes take it. @param {Choice} choice */
export function progressQuery({ period, from, to, game }) {
  if (period === 'dates') return { from: midnight(from, 0), to: midnight(to, 1), game };
  return { from: period in DAYS ? midnight(today(), 1 - DAYS[period]) : null, game };
}

/** They change `choice` in place. @type {(choice: Choice, changed: () => void) => HTMLElement} */
export function choiceFields(choice, changed) {
  /** @param {keyof Choice} name */
  const changer = (name) => (/** @type {string} */ value) => {
    choice[name] = value;
    showDates();
    changed();
  };
  /** @type {(name: 'from' | 'to', label: string) => HTMLElement} */
  const date = (name, label) =>
    field(
      label,
      h('input', {
        type: 'date',
        max: '9999-12-31',
        value: choice[name],
        onchange: (event) => changer(name)(event.target.value),
      }),
    );
  const dates = [date('from', t('history.since')), date('to', t('history.until'))];
  const showDates = () => dates.forEach((each) => (each.hidden = choice.period !== 'dates'));
  showDates();
  /** @type {import('../ui/controls.js').Choice[]} */
  const periods = PERIODS.map((period) => [period, t(`progress.${period}`)]);
  /** @type {import('../ui/controls.js').Choice[]} */
  const games = GAMES.map((game) => [game, gameName(game)]);
  return h(
    'div.filters',
    field(t('progress.period'), select(periods, choice.period, changer('period'))),
    field(t('history.game'), select([['', t('history.any')], ...games], choice.game, changer('game'))),
    dates,
  );
}
