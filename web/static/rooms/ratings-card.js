// Beside a board on which an account plays: who they are, their ratings, and what a rated result did to them.
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { accountBadge, changeText, hasAccount, playerLink, ratingText } from '../ui/accounts.js';
import { seatMark } from '../ui/seats.js';

/** @type {(card: HTMLElement, context: import('../table/panel.d.ts').PanelContext) => Promise<void>} */
export async function showRatings(card, { room, signal }) {
  const { id, game, rated } = room.match;
  const { players, result } = room.state ?? room.match;
  /** @type {(player: Wire.Player | null, seat: number) => Promise<HTMLElement | null>} */
  const line = async (player, seat) => {
    if (!player) return null;
    const path = `/players/${player.id}`;
    /** @type {[Wire.Profile | undefined, Wire.RatingHistory | null]} */
    const [profile, history] = await Promise.all([
      player.account && api('GET', path, { signal }),
      player.account && rated && result ? api('GET', `${path}/ratings/${game}`, { signal }) : null,
    ]);
    const rating = profile?.ratings.find((each) => each.game === game);
    const change = history?.changes.find(({ match }) => match === id)?.change;
    return h(
      'p.row',
      seatMark(seat),
      player.account ? playerLink(player) : h('bdi', player.name),
      accountBadge(player),
      rating && h('strong', ratingText(rating)),
      change !== undefined && h('span.badge', { class: change < 0 ? 'bad' : 'good' }, changeText(change)),
    );
  };
  const barred = rated && !result && players.includes(null) && !hasAccount();
  fill(
    card,
    rated && h('strong', t('seats.rated')),
    await Promise.all(players.map(line)),
    barred && h('a.button', { href: href('/account', { room: id }) }, t('seats.signIn')),
  );
  card.hidden = false;
}
