import { askForGame } from '../challenges/dialog.js';
import { gameName } from '../games/index.js';
import { matchList, mixesInFreePlay, totalsCards } from '../history/matches.js';
import { propose } from '../inbox/model.js';
import { api } from '../lib/api.js';
import { h, refill } from '../lib/dom.js';
import { locale, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { loadPart, setTitle } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { accountBadge, hasAccount, isMe, playerLink, ratingText } from '../ui/accounts.js';
import { button } from '../ui/controls.js';
import { isBuiltIn } from '../ui/seats.js';
import { ratingChart } from './rating-chart.js';

export const strings = [
  'setup/strings',
  'setup/strings/fields',
  'history/strings',
  'ui/strings',
  'challenges/strings',
  'players/strings',
];
export const styles = ['history/history.css', 'players/players.css', 'ui/line-chart.css'];

/** @type {(player: string, rating: Wire.GameRating, signal: AbortSignal) => Promise<HTMLElement>} */
async function ratingCard(player, rating, signal) {
  /** @type {Wire.RatingHistory} */
  const { changes } = await api('GET', `/players/${player}/ratings/${rating.game}`, { query: { limit: 200 }, signal });
  return h(
    'section.card.stack.tight',
    h('div.row.spread', h('h2', gameName(rating.game)), h('strong.rating', ratingText(rating))),
    h('small', t('rating.games', { count: rating.games }), rating.provisional && ` · ${t('rating.provisional')}`),
    ratingChart(changes),
  );
}

/** Challenge, mute, block and report. @type {(player: Wire.Player, signal: AbortSignal) => Promise<HTMLElement>} */
async function playerActions(player, signal) {
  const row = h('div.row');
  const path = `/me/blocks/${player.id}`;
  /** @type {Wire.BlockList | null} */
  const list = session.get() && (await api('GET', '/me/blocks', { signal }).catch(() => null));
  const challenge = () =>
    askForGame(
      t('challenge.title', { name: player.name }),
      hasAccount() && Boolean(player.account),
      (setup) => propose('/challenges', { ...setup, to: player.id }),
      true,
    );
  const report = async () => (await loadPart(() => import('../reports/dialog.js'))).reportName(player);
  /** @param {Wire.BlockLevel} [level] */
  const choose = async (level) => {
    await (level ? api('PUT', path, { body: { level }, asPlayer: true }) : api('DELETE', path));
    draw(level);
  };
  /** @param {Wire.BlockLevel} [level] */
  const draw = (level) =>
    refill(row, level, () => [
      level !== 'block' && button(t('challenge'), challenge, { kind: 'primary' }),
      level ? button(t(`block.un${level}`), () => choose()) : button(t('block.mute'), () => choose('mute')),
      level !== 'block' && button(t('block.block'), () => choose('block')),
      !isBuiltIn(player) && button(t('report'), report, { kind: 'quiet' }),
    ]);
  draw(list?.blocks.find((block) => block.player.id === player.id)?.level);
  return row;
}

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params, signal }) {
  /** @type {Wire.Profile} */
  const { player, ratings, owner, banned, created_at } = await api('GET', `/players/${params.id}`, { signal });
  setTitle(player.name);
  const [cards, totals, matches, actions] = await Promise.all([
    Promise.all(ratings.map((rating) => ratingCard(player.id, rating, signal))),
    api('GET', `/players/${player.id}/totals`, { signal }),
    matchList({ player: player.id, free_play: mixesInFreePlay(player.id) ? 'false' : null, limit: 10 }, signal),
    isMe(player)
      ? h('a.button', { href: href('/account') }, t('nav.account'))
      : !banned && playerActions(player, signal),
  ]);
  const since = t('profile.since', { date: new Date(created_at).toLocaleDateString(locale, { dateStyle: 'long' }) });
  return h(
    'div.page',
    h(
      'div.row.spread',
      h(
        'div.stack.tight',
        h(
          'div.row',
          h('h1.person', h('bdi', player.name)),
          accountBadge(player),
          banned && h('span.badge.bad', t('profile.banned')),
        ),
        h(
          'p.muted',
          player.account ? since : t('profile.guest'),
          owner && [` · ${t('profile.owner')} `, playerLink(owner)],
        ),
      ),
      actions,
    ),
    cards.length > 0 ? h('div.ratings', cards) : player.account && h('p.muted', t('profile.unrated')),
    totalsCards(totals),
    h('section.card.stack.tight', h('h2', t('profile.matches')), matches),
  );
}
