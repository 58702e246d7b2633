import { GAMES, gameName } from '../games/index.js';
import { api } from '../lib/api.js';
import { fill, h, set } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate, rewriteAddress, setTitle } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { button, checkbox, field, select } from '../ui/controls.js';
import { midnight } from '../ui/local-days.js';
import { showError } from '../ui/notices.js';
import { download } from '../ui/download.js';
import { askForImport, deletable } from './import.js';
import { matchList, mixesInFreePlay, totalsCards } from './matches.js';
import { opponentField } from './opponent-field.js';
import { tournamentChoices } from './tournament-choices.js';

export const strings = ['history/strings'];
export const styles = ['history/history.css'];

const EVERYONE = 'all';
const FILTERS = ['player', 'opponent', 'game', 'result', 'rated', 'tournament', 'free_play', 'since', 'until'];
/** On a narrower screen, open filters would push the games out of sight. */
const WIDE = '(min-width: 621px)';

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ query, signal }) {
  setTitle(t('nav.history'));
  const me = session.get()?.player;
  const chosen = Object.fromEntries(FILTERS.map((name) => [name, query.get(name) ?? '']));
  const usualPlayer = me?.id ?? EVERYONE;
  chosen.player ||= chosen.tournament ? EVERYONE : usualPlayer;
  const isOthers = ![me?.id, EVERYONE].includes(chosen.player);
  // The heading names another player, and their free play is listed regardless.
  const notInHeading = Object.entries(chosen).filter(([name]) => !(isOthers && ['player', 'free_play'].includes(name)));
  const isFiltered = notInHeading.some(([name, value]) => value !== (name === 'player' ? usualPlayer : ''));
  const heading = h('h1');
  const totals = h('div');
  const matches = h('div.card.matches');
  const results = h('div.slot');
  const opponents = h('div.slot');
  const freePlay = checkbox(t('history.withFreePlay'), Boolean(chosen.free_play), (on) =>
    changer('free_play')(on ? '1' : ''),
  );
  /** The player whose opponents are offered. */
  let opponentsOf = '';
  let latest = 0;

  const filter = () => ({
    opponent: chosen.opponent,
    game: chosen.game,
    result: chosen.result,
    rated: chosen.rated,
    tournament: chosen.tournament,
    player: chosen.player === EVERYONE ? '' : chosen.player,
    since: midnight(chosen.since, 0),
    until: midnight(chosen.until, 1),
  });

  /** The list may leave out free play, which the totals always count. */
  const listFilter = () => ({
    ...filter(),
    free_play: mixesInFreePlay(filter().player) && !chosen.free_play ? 'false' : null,
  });

  /** Gives the totals, which name the player. */
  async function load() {
    const asked = ++latest;
    const { player, ...counted } = filter();
    freePlay.hidden = !mixesInFreePlay(player) || Boolean(chosen.tournament);
    /** @type {(match: Wire.MatchSummary, item: HTMLElement) => HTMLElement} */
    const decorate = (match, item) => (match.imported && player === me?.id ? deletable(match, item) : item);
    /** @type {[Wire.Totals | '', HTMLElement]} */
    const [sums, list] = await Promise.all([
      player && api('GET', `/players/${encodeURIComponent(player)}/totals`, { query: counted, signal }),
      matchList(listFilter(), signal, decorate),
    ]);
    const choice =
      sums && player !== opponentsOf && (await opponentField(player, sums.opponent, changer('opponent'), signal));
    if (asked !== latest) return sums;
    fill(heading, sums && player !== me?.id ? t('history.of', { name: sums.player.name }) : t('nav.history'));
    if (choice) {
      opponentsOf = player;
      fill(opponents, choice);
    }
    const isShown = (/** @type {Wire.GameTotals} */ { game }) => !counted.game || game === counted.game;
    fill(totals, sums && totalsCards({ games: sums.games.filter(isShown) }));
    totals.hidden = !sums;
    fill(matches, list);
    return sums;
  }

  /** What was shown belongs to another filter, so a failure takes its place. */
  async function refresh() {
    for (const part of [totals, matches]) set(part, { 'aria-busy': true });
    const loading = load();
    const asked = latest;
    await loading.catch((error) => {
      if (asked !== latest) return;
      const message = h('p.error', { role: 'alert' });
      totals.hidden = true;
      fill(totals);
      fill(heading, t('nav.history'));
      fill(matches, h('div.stack.tight', message, h('div.row', button(t('retry'), refresh))));
      showError(error, message);
    });
    if (asked === latest) for (const part of [totals, matches]) set(part, { 'aria-busy': null });
  }

  /** @param {string} name */
  const changer = (name) => (/** @type {string} */ value) => {
    chosen[name] = value;
    if (name === 'player') {
      chosen.opponent = chosen.result = opponentsOf = '';
      fill(opponents);
      drawResults();
    }
    rewriteAddress(href('/history', chosen));
    refresh();
  };
  /** @type {(name: string, choices: string[][]) => HTMLElement} */
  const choose = (name, choices) =>
    field(t(`history.${name}`), select(/** @type {[string, string][]} */ (choices), chosen[name], changer(name)));
  const date = (/** @type {string} */ name) =>
    field(
      t(`history.${name}`),
      h('input', { type: 'date', value: chosen[name], onchange: (event) => changer(name)(event.target.value) }),
    );
  const any = ['', t('history.any')];

  function drawResults() {
    const endings = [...(filter().player ? ['win', 'loss'] : []), 'draw', 'aborted'];
    fill(results, choose('result', [any, ...endings.map((ending) => [ending, t(`history.${ending}`)])]));
  }

  const [first, tournaments] = await Promise.all([load(), tournamentChoices(chosen.tournament, signal)]);
  drawResults();
  addEventListener('online', () => matches.querySelector('.error') && refresh(), { signal });
  const other = first && chosen.player !== me?.id && [chosen.player, first.player.name];
  const whose = [me && [me.id, t('history.mine')], other, [EVERYONE, t('history.everyone')]].filter((choice) =>
    Array.isArray(choice),
  );
  const save = () => download('/matches/export', listFilter());
  // Imports are among the importer's own games, and an import may have made them a guest.
  const showImports = () => (me && chosen.player === me.id ? refresh() : navigate(href('/history')));
  return h(
    'div.page.history',
    h(
      'div.row.spread',
      heading,
      h(
        'div.row',
        button(t('history.import'), () => askForImport(showImports)),
        button(t('history.export'), save, { icon: 'download' }),
      ),
    ),
    totals,
    h(
      'details',
      { open: isFiltered || matchMedia(WIDE).matches },
      h('summary', t('history.filters')),
      h(
        'div.filters',
        choose('player', whose),
        choose('game', [any, ...GAMES.map((game) => [game, gameName(game)])]),
        results,
        opponents,
        choose('rated', [any, ['true', t('history.rated.yes')], ['false', t('history.rated.no')]]),
        tournaments.length > 0 && choose('tournament', [any, ...tournaments]),
        date('since'),
        date('until'),
      ),
      freePlay,
    ),
    matches,
  );
}
