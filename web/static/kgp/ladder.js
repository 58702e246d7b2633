// The ladder, kept up to date.
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { ratingText } from '../ui/accounts.js';
import { button } from '../ui/controls.js';
import { patch } from '../ui/patch.js';
import { poll } from '../ui/poll.js';

const PAGE = 200;
const REFRESH_MS = 3000;

/** @type {(cursor: string | null, signal: AbortSignal) => Promise<Wire.Ladder>} */
export const ladderPage = (cursor, signal) => api('GET', '/agents', { query: { cursor, limit: PAGE }, signal });

/** @param {Wire.Agent} agent */
function ladderLine({ rank, player, rating, provisional, games, authors, description, room, connected }) {
  const about = [authors, description].filter(Boolean).join(' · ');
  const gamesLink = href('/history', { player: player.id, free_play: 1 });
  return h(
    'li.agent',
    { 'data-key': player.id },
    h('span.place', games ? rank : '–'),
    h('strong.name', h('bdi', player.name)),
    h('strong.rating', games > 0 && ratingText({ rating, provisional })),
    about && h('small.about', h('bdi', about)),
    h(
      'div.row.doing',
      h('span.badge', { class: connected && 'good' }, t(connected ? 'entrant.connected' : 'entrant.disconnected')),
      h('a', { href: gamesLink }, games ? t('agents.games', { count: games }) : t('agents.games.none')),
      room && h('a', { href: href(`/r/${room}`) }, t('agents.watch')),
    ),
  );
}

/** @type {(first: Wire.Ladder, signal: AbortSignal) => HTMLElement} */
export function ladderCard(first, signal) {
  const card = h('section.card.stack.tight');
  let pageCount = 1;

  /** @param {Wire.Ladder[]} pages */
  function draw(pages) {
    // An agent may pass from one page to the next between two reads.
    const agents = [...new Map(pages.flatMap((page) => page.agents).map((each) => [each.player.id, each])).values()];
    const connected = agents.filter((agent) => agent.connected).length;
    const count = agents.length > 0 && h('p.muted', t('agents.connected', { connected, count: agents.length }));
    patch(
      card,
      h('div.row.spread', h('h2', t('agents.ladder')), count),
      agents.length ? h('ul.list', agents.map(ladderLine)) : h('p.empty', t('agents.none')),
      pages[pages.length - 1].next && button(t('more'), () => refresh(++pageCount)),
      h('small', t('agents.provisional')),
    );
  }

  /** @param {number} wanted */
  async function refresh(wanted) {
    const pages = [];
    /** @type {string | null} */
    let cursor = null;
    do {
      const page = await ladderPage(cursor, signal);
      pages.push(page);
      cursor = page.next;
    } while (cursor && pages.length < wanted);
    if (wanted === pageCount) draw(pages);
  }

  draw([first]);
  poll(() => refresh(pageCount), REFRESH_MS, signal);
  return card;
}
