import { GAMES, gameName } from '../games/index.js';
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate, rewriteAddress, setTitle } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { button, field, form, select } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { showError } from '../ui/notices.js';
import { download } from '../ui/download.js';
import { matchList, midnight, totalsCards } from './matches.js';

export const strings = ['history/strings'];
export const styles = ['history/history.css'];

const EVERYONE = 'all';
/** On a narrower screen, open filters would push the games out of sight. */
const WIDE = '(min-width: 621px)';

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ query, signal }) {
  setTitle(t('nav.history'));
  const me = session.get()?.player;
  const chosen = Object.fromEntries(
    ['player', 'opponent', 'game', 'result', 'since', 'until'].map((name) => [name, query.get(name) ?? '']),
  );
  const usualPlayer = me?.id ?? EVERYONE;
  chosen.player ||= usualPlayer;
  const isFiltered = Object.entries(chosen).some(([name, value]) => value !== (name === 'player' ? usualPlayer : ''));
  const totals = h('div');
  const matches = h('div.card');
  const personal = h('div.slot');
  /**
   * Everyone whose name has been seen, to choose an opponent from.
   * @type {Map<string, string>}
   */
  const known = new Map();
  let latest = 0;

  const filter = () => ({
    ...chosen,
    player: chosen.player === EVERYONE ? '' : chosen.player,
    since: midnight(chosen.since, 0),
    until: midnight(chosen.until, 1),
  });

  async function refresh() {
    const asked = ++latest;
    const { player } = filter();
    /** @type {[Wire.Totals | '', HTMLElement]} */
    const [sums, list] = await Promise.all([
      player &&
        api('GET', `/players/${encodeURIComponent(player)}/totals`, { query: { opponent: chosen.opponent }, signal }),
      matchList(filter(), signal, ({ id, name }) => known.set(id, name)),
    ]);
    if (asked !== latest) return;
    if (sums) for (const each of [sums.player, sums.opponent]) if (each) known.set(each.id, each.name);
    fill(totals, sums && totalsCards(sums));
    totals.hidden = !sums;
    fill(matches, list);
  }

  /** @param {string} name */
  const changer = (name) => async (/** @type {string} */ value) => {
    chosen[name] = value;
    if (name === 'player') chosen.opponent = chosen.result = '';
    rewriteAddress(href('/history', chosen));
    await refresh().catch(showError);
    if (name === 'player') drawPersonal();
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

  function drawPersonal() {
    const { player } = filter();
    const results = [...(player ? ['win', 'loss'] : []), 'draw', 'aborted'].map((result) => [
      result,
      t(`history.${result}`),
    ]);
    fill(
      personal,
      choose('result', [any, ...results]),
      player && choose('opponent', [any, ...[...known].filter(([id]) => id !== player)]),
    );
  }

  await refresh();
  drawPersonal();
  const other = ![EVERYONE, me?.id].includes(chosen.player) && [chosen.player, known.get(chosen.player) ?? ''];
  const whose = [me && [me.id, t('history.mine')], other, [EVERYONE, t('history.everyone')]].filter((choice) =>
    Array.isArray(choice),
  );
  const save = () => download('/matches/export', filter());
  return h(
    'div.page.history',
    h(
      'div.row.spread',
      h('h1', t('nav.history')),
      h('div.row', button(t('history.import'), askForRecord), button(t('history.export'), save, { icon: 'download' })),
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
        personal,
        date('since'),
        date('until'),
      ),
    ),
    matches,
  );
}

function askForRecord() {
  const file = h('input', { type: 'file' });
  const text = h('textarea', { rows: 6, spellcheck: 'false' });
  const send = async () => {
    // A file goes as its bytes, since only the server knows the encodings.
    const body = new Blob([file.files?.[0] ?? text.value], { type: 'text/plain' });
    /** @type {Wire.Match} */
    const match = await api('POST', '/matches/import', { body, asPlayer: true, idempotencyKey: true });
    await navigate(href(`/m/${match.id}`));
  };
  openDialog(
    t('history.import'),
    form(
      send,
      field(t('history.import.file'), file),
      field(t('history.import.text'), text),
      h('button.primary', t('history.import.go')),
    ),
  );
}
