import { api, site } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { setTitle } from '../lib/router.js';
import { pagedList } from '../ui/paged.js';
import { publicLink } from '../ui/share.js';

export const strings = ['kgp/strings'];

/** @param {Wire.Agent} agent */
function ladderItem({ rank, player, rating, provisional, games, authors, description, room }) {
  const about = [authors, description, t('agents.games', { count: games })].filter(Boolean).join(' · ');
  return h(
    'div.item',
    h(
      'span',
      h('a', { href: href('/history', { player: player.id }) }, `${rank}. `, h('bdi', player.name)),
      h('small', h('bdi', about)),
    ),
    room && h('a.button.quiet', { href: href(`/r/${room}`) }, t('agents.watch')),
    h('strong', provisional ? `${rating}?` : rating),
  );
}

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ signal }) {
  setTitle(t('agents.title'));
  /** @type {(cursor: string | null) => Promise<Wire.Ladder>} */
  const fetchLadder = (cursor) => api('GET', '/agents', { query: { cursor }, signal });
  const [first, link] = await Promise.all([fetchLadder(null), publicLink('/socket')]);
  const ladder = await pagedList(async (cursor) => {
    const { agents, next } = cursor ? await fetchLadder(cursor) : first;
    return { items: agents.map(ladderItem), next };
  }, t('agents.none'));
  const { pits, seeds, move_s: seconds, tcp_port } = first.freeplay;
  const address = (/** @type {string} */ label, /** @type {string} */ text) => h('p', label, ' ', h('code', text));
  const { agents: mayConnect, members_only } = await site();
  const connecting = h(
    'section.card.stack.tight',
    h('h2', t('agents.connect')),
    address('WebSocket', link.replace('http', 'ws')),
    tcp_port !== null && address('TCP', `${new URL(link).hostname}:${tcp_port}`),
    h('p', t('agents.freeplay', { pits, seeds, seconds })),
    h('p', t(members_only ? 'agents.token.member' : 'agents.token')),
    h('div', h('a.button', { href: href('/tournaments/new', { agents: 1 }) }, t('agents.tournament'))),
  );
  return h(
    'div.page',
    h('header.stack.tight', h('h1', t('agents.title')), h('p.muted', t('agents.about'))),
    h(
      'div.grid',
      h('section.card.stack.tight', h('h2', t('agents.ladder')), ladder, h('small', t('agents.provisional'))),
      mayConnect ? connecting : h('div', h('p.notice', t('agents.off'))),
    ),
  );
}
