// The standings, the games and the chart of a tournament's page, one at a time.
import { h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { chips, field, select } from '../ui/controls.js';
import { patch } from '../ui/patch.js';
import { bracket } from './bracket.js';
import { crossTable } from './cross-table.js';
import { Pager } from './pager.js';
import { roundGames } from './round-games.js';
import { scoringNotes, standingsTable } from './standings.js';

/** @typedef {import('./live-tournament.js').LiveTournament} LiveTournament */
/** @typedef {typeof import('./organiser.js') | null} Organiser */

const ROWS = 50;
/** An organiser has the largest class on one page, so that no result moves a row to another page. */
const ORGANISER_ROWS = 200;
/** A power of two, so that a page of a bracket is a bracket. */
const CHART_ROWS = 32;

/**
 * Asks for the part that the reader has chosen, by the size that was last heard of.
 * @type {(live: LiveTournament, pager: Pager, view: string, round: number | null) => import('./live-tournament.js').Showing}
 */
function wanted({ tournament: { format }, counts, shown, isOrganiser }, pager, view, round) {
  const rows = isOrganiser ? ORGANISER_ROWS : ROWS;
  if (view === 'standings') return { standings: pager.span('players', counts.entrants, rows) };
  if (view === 'chart')
    return { chart: pager.span(format === 'knockout' ? 'boards' : 'players', shown.chart.total, CHART_ROWS) };
  return { games: { round, ...pager.span(format === 'arena' ? 'games' : 'boards', shown.games.total, rows) } };
}

/**
 * Draws the part that has arrived, which for a moment may not be the one asked for.
 * @type {(live: LiveTournament, organiser: Organiser) => import('../lib/dom.js').Child}
 */
function draw(live, organiser) {
  const { tournament, shown } = live;
  if (shown.showing.games) return roundGames(live, organiser?.rulingControl.bind(null, live));
  if (shown.showing.chart) return tournament.format === 'knockout' ? bracket(live) : crossTable(live);
  const control = tournament.status === 'finished' ? undefined : organiser?.entrantControl.bind(null, live);
  return standingsTable(tournament, shown.standings, control);
}

/** @type {(live: LiveTournament, organiser: Organiser) => Promise<HTMLElement>} */
export async function results(live, organiser) {
  let view = 'standings';
  const pager = new Pager(() => update());
  const choose = (chosen = view) => {
    view = chosen;
    pager.rewind();
    update();
  };
  const views = h('div');
  const rounds = select([], '', () => choose());
  const roundsField = field(t('games.round'), rounds);
  const content = h('div.stack.tight.shown');
  const notes = h('div');
  const ask = () => live.show(wanted(live, pager, view, Number(rounds.value) || null));
  const update = () => {
    const { tournament } = live;
    const { format, round } = tournament;
    /** @type {import('../ui/controls.js').Choice[]} */
    const choices = [
      ['standings', t('view.standings')],
      ['games', t('view.games')],
      ['chart', t(format === 'knockout' ? 'view.bracket' : 'view.table')],
    ];
    refill(views, format, () => chips(t('view'), choices, view, choose));
    views.hidden = round === 0;
    roundsField.hidden = view !== 'games' || format === 'arena';
    if (format !== 'arena') patch(rounds, roundOptions(round));
    ask().catch(console.warn);
    patch(content, draw(live, organiser));
    patch(notes, scoringNotes(tournament));
  };
  await ask();
  live.watch(update);
  return h('section.card.stack.results', views, roundsField, pager.element, content, notes);
}

/** @param {number} latest */
const roundOptions = (latest) => [
  h('option', { value: '' }, t('games.latest', { round: latest })),
  Array.from({ length: latest }, (_, at) => h('option', { value: at + 1 }, t('round', { round: at + 1 }))),
];
