import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { field } from '../ui/controls.js';
import { report } from '../ui/notices.js';
import { mark } from '../ui/accounts.js';

const PAUSE_MS = 200;

/** Finds accounts as their name is typed. @param {AbortSignal} signal */
export function playerSearch(signal) {
  const [input, found] = [h('input', { type: 'search', autocomplete: 'off' }), h('div', { role: 'status' })];
  /** @param {Wire.Player} player */
  const item = (player) => h('li', h('a.item', { href: href(`/p/${player.id}`) }, h('bdi', player.name), mark(player)));
  async function search() {
    const name = input.value.trim();
    if (!name) return fill(found);
    /** @type {Wire.PlayerList} */
    const { players } = await api('GET', '/players', { query: { name, limit: 8 }, signal });
    if (name === input.value.trim())
      fill(found, players.length ? h('ul.list', players.map(item)) : h('p.muted', t('search.none')));
  }
  let timer = 0;
  input.addEventListener('input', () => {
    clearTimeout(timer);
    timer = setTimeout(() => search().catch(report), PAUSE_MS);
  });
  return h(
    'section.card.stack.tight',
    h('h2', t('search.title')),
    field(t('search.name'), input, t('search.hint')),
    found,
  );
}
