import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { formatTime, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { rewriteAddress } from '../lib/router.js';
import { chips, field, form } from '../ui/controls.js';
import { announce, showError } from '../ui/notices.js';
import { pagedList } from '../ui/paged.js';
import { adminPage } from './frame.js';
import { playerBadges } from './player-badges.js';

export const strings = ['admin/strings', 'admin/strings/players'];
export const styles = ['admin/admin.css'];

const GROUPS = ['staff', 'banned'];

/** @param {Wire.ManagedPlayer} managed */
function playerItem(managed) {
  const { player, kind, created_at } = managed;
  return h(
    'a.item.admin-item',
    { href: href(`/admin/players/${player.id}`) },
    h(
      'span.admin-words',
      h('strong', h('bdi', player.name)),
      h('small', t(`manage.kind.${kind}`), ' · ', formatTime(created_at)),
    ),
    playerBadges(managed),
  );
}

/** @type {(query: { search: string, only: string }, signal: AbortSignal) => Promise<HTMLElement>} */
function playerList(query, signal) {
  /** @type {string | undefined} */
  let exactId;
  /** @type {(cursor: string | null) => Promise<{ items: HTMLElement[], next: string | null }>} */
  const fetchPage = async (cursor) => {
    /** @type {Wire.ManagedPlayerList} */
    const { exact, players, next } = await api('GET', '/admin/players', { query: { ...query, cursor }, signal });
    exactId ??= exact?.player.id;
    const found = [...(exact ? [exact] : []), ...players.filter(({ player }) => player.id !== exactId)];
    // A search reads only so many players for each page.
    return found.length === 0 && next ? fetchPage(next) : { items: found.map(playerItem), next };
  };
  return pagedList(fetchPage, t('manage.none'));
}

/** @type {(given: URLSearchParams, signal: AbortSignal) => Promise<import('../lib/dom.js').Child>} */
async function finder(given, signal) {
  const input = h('input', { type: 'search', autocomplete: 'off', value: given.get('search') });
  const results = h('section.card');
  let only = GROUPS.find((group) => group === given.get('only')) ?? '';
  let latest = new AbortController();
  signal.addEventListener('abort', () => latest.abort());

  async function find() {
    latest.abort();
    latest = new AbortController();
    const query = { search: input.value.trim(), only };
    const list = await playerList(query, latest.signal);
    rewriteAddress(href('/admin/players', query));
    fill(results, list);
    if (!list.querySelector('a')) announce(t('manage.none'));
  }

  /** @type {import('../ui/controls.js').Choice[]} */
  const choices = ['', ...GROUPS].map((group) => [group, t(`manage.only.${group || 'all'}`)]);
  const choose = (/** @type {string} */ group) => {
    only = group;
    find().catch(showError);
  };
  fill(results, await playerList({ search: input.value.trim(), only }, signal));
  return [
    form(
      find,
      h('div.row.bottom', field(t('manage.search'), input), h('button.primary', t('manage.find'))),
      chips(t('manage.show'), choices, only, choose),
    ),
    results,
  ];
}

/** @param {import('../lib/router.js').PageContext} context */
export const render = ({ query, signal }) => adminPage('players', signal, () => finder(query, signal));
