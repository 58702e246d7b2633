import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { accountBadge } from '../ui/accounts.js';
import { field } from '../ui/controls.js';
import { showError } from '../ui/notices.js';
import { searchInput } from '../ui/search-input.js';

/** Finds accounts as their name is typed. @param {AbortSignal} signal */
export function playerSearch(signal) {
  const input = searchInput(() => search().catch(showError));
  const found = h('div', { role: 'status' });
  /** @param {Wire.Player} player */
  const item = (player) =>
    h('li', h('a.item', { href: href(`/p/${player.id}`) }, h('bdi', player.name), accountBadge(player)));
  async function search() {
    const name = input.value.trim();
    if (!name) return fill(found);
    /** @type {Wire.PlayerList} */
    const { players } = await api('GET', '/players', { query: { name, limit: 8 }, signal });
    if (name === input.value.trim())
      fill(found, players.length ? h('ul.list', players.map(item)) : h('p.muted', t('search.none')));
  }
  return h(
    'section.card.stack.tight',
    h('h2', t('search.title')),
    field(t('search.name'), input, t('search.hint')),
    found,
  );
}
