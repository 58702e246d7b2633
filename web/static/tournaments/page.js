import { gameName, loadGame } from '../games/index.js';
import { setShownGame } from '../inbox/next-board.js';
import { h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { loadPart, setTitle } from '../lib/router.js';
import { describeSetup } from '../setup/describe.js';
import { button, chips, field, select } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { download } from '../ui/download.js';
import { shareBox } from '../ui/share.js';
import { bracket, crossTable } from './charts.js';
import { entryCard } from './entry.js';
import { progressLine, statusBadge } from './labels.js';
import { LiveTournament } from './live-tournament.js';
import { roundGames } from './round-games.js';
import { scoringNotes, standingsTable } from './standings.js';

export const strings = ['setup/strings', 'inbox/strings', 'tournaments/strings'];
export const styles = ['tournaments/tournaments.css'];

/** @typedef {typeof import('./organiser.js')} Organiser */

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params, signal }) {
  const live = await LiveTournament.start(params.id, signal);
  const { id, name, format, game } = live.tournament;
  setTitle(name);
  await loadGame(game);
  const organiser = live.isOrganiser ? await loadPart(() => import('./organiser.js')) : null;
  const badge = h('span');
  const entry = h('div.slot');
  const controls = h('div.slot');
  const links = h('div.row');
  const saveResults = () => {
    // The spreadsheet follows the computer's region, which need not be the page's language.
    const query = { decimal_comma: String((0.5).toLocaleString().includes(',')) };
    return download(`${live.path}/results.csv`, query);
  };
  live.watch(() => {
    const { tournament, mine, myGame, canStartRound } = live;
    const { status, round, closed, takes_entries, standings } = tournament;
    refill(badge, status, () => statusBadge(tournament));
    refill(entry, [status, round, closed, takes_entries, mine, myGame], () => entryCard(live));
    const hasPupils = standings.some(({ kind }) => kind === 'pupil');
    refill(controls, [status, round, takes_entries, canStartRound, !standings.length, hasPupils, !mine], () =>
      organiser?.organiserCard(live),
    );
    refill(links, round > 0, () => [
      button(t('share.share'), () => openDialog(name, shareBox(`/t/${id}`)), { icon: 'share' }),
      h('a.button', { href: href(`/t/${id}/boards`) }, t('boards.title')),
      round > 0 && button(t('results.download'), saveResults, { icon: 'download' }),
    ]);
    setShownGame(myGame, signal);
  });
  const facts = [t(`format.${format}`), gameName(game), describeSetup(live.tournament)].join(' · ');
  return h(
    'div.page.tournament',
    h('header.stack.tight', h('div.row', h('h1', h('bdi', name)), badge), h('p.muted', facts), progressLine(live)),
    entry,
    controls,
    results(live, organiser),
    links,
  );
}

/**
 * The standings, the games and the chart, one at a time.
 * @type {(live: LiveTournament, organiser: Organiser | null) => HTMLElement}
 */
function results(live, organiser) {
  const chart = live.tournament.format === 'knockout' ? 'bracket' : 'table';
  const rounds = h('div.slot');
  const content = h('div');
  let view = 'standings';
  /**
   * Null keeps to the latest.
   * @type {number | null}
   */
  let chosenRound = null;
  const draw = () => {
    const { tournament } = live;
    if (view === 'games')
      return roundGames(tournament, chosenRound ?? tournament.round, organiser?.rulingControl.bind(null, live));
    if (view !== 'standings') return chart === 'bracket' ? bracket(tournament) : crossTable(tournament);
    const control = tournament.status === 'finished' ? undefined : organiser?.entrantControl.bind(null, live);
    return standingsTable(tournament, { control });
  };
  const chooseRound = (/** @type {string} */ round) => {
    chosenRound = Number(round) < live.tournament.round ? Number(round) : null;
    update();
  };
  const update = () => {
    const { round, version } = live.tournament;
    views.hidden = round === 0;
    const choices = Array.from(
      { length: round },
      (_, at) => /** @type {[string, string]} */ ([String(at + 1), t('round', { round: at + 1 })]),
    );
    refill(
      rounds,
      [view, round],
      () => view === 'games' && field(t('games.round'), select(choices, String(chosenRound ?? round), chooseRound)),
    );
    const scrolled = content.firstElementChild?.scrollLeft;
    refill(content, [view, chosenRound, version], draw);
    content.firstElementChild?.scrollTo({ left: scrolled });
  };
  const labels = ['standings', 'games', chart].map(
    (name) => /** @type {[string, string]} */ ([name, t(`view.${name}`)]),
  );
  const views = chips(t('view'), labels, view, (chosen) => {
    view = chosen;
    update();
  });
  live.watch(update);
  return h('section.card.stack.results', views, rounds, content, scoringNotes(live.tournament));
}
