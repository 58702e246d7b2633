// Beside a board on which an account plays: who they are, their ratings, and what a rated result did to them.
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { accountBadge, changeText, hasAccount, playerLink, ratingText } from '../ui/accounts.js';
import { seatMark } from '../ui/seats.js';

export const strings = ['rooms/strings/ratings'];

/** @typedef {import('../table/panel.d.ts').PanelContext} PanelContext */
/** @typedef {{ player: Wire.Player, profile?: Wire.Profile, change?: number }} Seated */

/** @type {(player: Wire.Player, context: PanelContext) => Promise<Seated>} */
async function lookUp(player, { room, signal }) {
  const { id, game, rated } = room.match;
  const { result } = room.state ?? room.match;
  const path = `/players/${player.id}`;
  /** @type {[Wire.Profile | undefined, Wire.RatingHistory | null]} */
  const [profile, history] = await Promise.all([
    player.account && api('GET', path, { signal }),
    player.account && rated && result ? api('GET', `${path}/ratings/${game}`, { signal }) : null,
  ]);
  return { player, profile, change: history?.changes.find(({ match }) => match === id)?.change };
}

/** @type {(seated: Seated, seat: number, game: Wire.GameKind) => HTMLElement} */
function line({ player, profile, change }, seat, game) {
  const rating = profile?.ratings.find((each) => each.game === game);
  return h(
    'p.row',
    seatMark(seat),
    player.account ? playerLink(player) : h('bdi', player.name),
    accountBadge(player),
    rating && h('strong', ratingText(rating)),
    change !== undefined && h('span.badge', { class: change < 0 ? 'bad' : 'good' }, changeText(change)),
  );
}

/** Why a rated game moves no rating, if so. @type {(seats: (Seated | null)[], room: PanelContext['room']) => string | null} */
function whyUnrated([first, second], room) {
  // An older version may have rated it all the same.
  if (!first || !second || first.change !== undefined || second.change !== undefined) return null;
  const [one, other] = [first, second].map(({ player, profile }) => (profile?.owner ?? player).id);
  if (one === other) return t('unrated.own');
  const haveBothMoved = new Set(room.moves.map(({ seat }) => seat)).size > 1;
  return (room.state ?? room.match).result && !haveBothMoved ? t('unrated.unplayed') : null;
}

/** @type {(card: HTMLElement, context: PanelContext) => Promise<void>} */
export async function showRatings(card, context) {
  const { room } = context;
  const { id, game, rated } = room.match;
  const { players, result } = room.state ?? room.match;
  const seats = await Promise.all(players.map(async (player) => player && lookUp(player, context)));
  const reason = rated && whyUnrated(seats, room);
  const barred = rated && !result && players.includes(null) && !hasAccount();
  fill(
    card,
    rated && h('strong', t('seats.rated')),
    seats.map((seated, seat) => seated && line(seated, seat, game)),
    reason && h('p.notice', reason),
    barred && h('a.button', { href: href('/account', { room: id }) }, t('seats.signIn')),
  );
  card.hidden = false;
}
