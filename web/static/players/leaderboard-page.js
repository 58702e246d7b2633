import { DEFAULT_GAME, GAMES, gameName } from '../games/index.js';
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { setTitle } from '../lib/router.js';
import { isMe, ratingText } from '../ui/accounts.js';
import { pagedList } from '../ui/paged.js';
import { playerSearch } from './search.js';

export const strings = ['ui/strings', 'players/strings'];
export const styles = ['players/players.css'];

/** @param {Wire.Leader} leader */
const leaderItem = (leader) =>
  h(
    'a.item.leader',
    { href: href(`/p/${leader.player.id}`), 'aria-current': isMe(leader.player) ? 'true' : null },
    h('span.rank', leader.rank),
    h('span.person', h('strong', h('bdi', leader.player.name)), h('small', t('rating.games', { count: leader.games }))),
    h('strong.rating', ratingText(leader)),
  );

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ query, signal }) {
  setTitle(t('nav.leaderboard'));
  const game = GAMES.find((each) => each === query.get('game')) ?? DEFAULT_GAME;
  const account = query.get('account') === 'bot' ? 'bot' : 'person';
  const leaders = await pagedList(async (cursor) => {
    /** @type {Wire.Leaderboard} */
    const page = await api('GET', `/leaderboards/${game}`, { query: { account, cursor }, signal });
    return { items: page.leaders.map(leaderItem), next: page.next };
  }, t('leaders.none'));
  /** @type {(label: string, current: boolean, changes: Record<string, string>) => HTMLElement} */
  const tab = (label, current, changes) =>
    h(
      'a',
      { href: href('/leaderboard', { game, account, ...changes }), 'aria-current': current ? 'page' : null },
      label,
    );
  return h(
    'div.page',
    h('h1', t('nav.leaderboard')),
    h(
      'div.columns',
      h(
        'section.card.stack',
        h(
          'div.tabs',
          GAMES.map((each) => tab(gameName(each), each === game, { game: each })),
        ),
        h(
          'div.tabs',
          ['person', 'bot'].map((each) => tab(t(`leaders.${each}`), each === account, { account: each })),
        ),
        leaders,
        h('small', t('leaders.about')),
      ),
      playerSearch(signal),
    ),
  );
}
