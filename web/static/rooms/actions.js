import { h, set } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { button } from '../ui/controls.js';
import { icon } from '../ui/icons.js';
import { shorten } from '../ui/seats.js';
import { formatClock, formatGift } from './clocks.js';

/** @typedef {import('./room.js').Room} Room */
/** @typedef {import('../lib/dom.js').Child} Child */

/**
 * The other seat's offer that waits for my answer.
 * @param {Room} room
 */
export const offerToMe = ({ state, seat }) =>
  seat === null ? undefined : state?.offers?.find((offer) => offer.seat !== seat);

/** @type {(offer: Wire.Offer, names: string[], state?: Wire.State) => string} */
export const offerText = ({ kind, seat }, names, state) =>
  t(`offer.${kind}.asks`, { name: shorten(names[seat]), count: state?.takeback_moves ?? 1 });

/**
 * How long until I may claim the game, or null while my opponent is here.
 * @param {Room} room
 */
export function claimInMs({ presence, seat, receivedAt, state, connection }) {
  const wait =
    seat === null || state?.status !== 'playing' || connection !== 'live' ? null : presence?.claim_in_ms[seat];
  return wait == null ? null : Math.max(0, wait - (Date.now() - receivedAt.presence));
}

/**
 * A button that sends a command, and is busy until the server has answered it.
 * @type {(room: Room, label: string, command: { type: string, kind?: Wire.OfferKind }, look?: Parameters<typeof button>[2]) => HTMLButtonElement}
 */
function commandButton(room, label, command, look) {
  const element = button(label, () => room.send(command), look);
  set(element, { 'aria-busy': room.isSending(command.type, command.kind) || null });
  return element;
}

/**
 * A button that makes an offer, or withdraws the one that stands.
 * @type {(room: Room, kind: Wire.OfferKind, look: Parameters<typeof button>[2]) => HTMLElement}
 */
function offerButton(room, kind, look) {
  const { state, seat } = room;
  if (state?.offers?.some((offer) => offer.seat === seat && offer.kind === kind)) {
    return commandButton(room, t(`offer.${kind}.withdraw`), { type: 'withdraw', kind }, { icon: 'close' });
  }
  const element = commandButton(room, t(`offer.${kind}`), { type: 'offer', kind }, look);
  element.disabled = seat === null || !state?.may[seat].includes(kind);
  return element;
}

/** @type {(room: Room, moreTime: Wire.MoreTime, seat: Wire.Seat) => HTMLElement} */
function giftButton(room, { ms, given, most }, seat) {
  const give = () => room.send({ type: 'give_time', given: given[seat] });
  const element = button(t('gift', { time: formatGift(ms) }), give, { icon: 'clock' });
  element.disabled = given[seat] >= most || room.isFromPage;
  return element;
}

/** @param {Room} room */
function resignButton(room) {
  // Fetched now, since the connection may be gone when it is pressed. If it is gone already, the browser asks.
  const loading = import('../ui/dialog.js').catch(() => ({ confirmAction: () => confirm(t('resign.title')) }));
  const resign = async () => {
    const { confirmAction } = await loading;
    if (await confirmAction(t('resign.title'), t('resign.text'), t('resign'))) room.send({ type: 'resign' });
  };
  return button(t('resign'), resign, { kind: 'danger', icon: 'flag' });
}

/**
 * The buttons beside the board: what a player can do beside moving, or what anyone can do after the game.
 * @type {(room: Room) => Child}
 */
export function actions(room) {
  const { state, seat } = room;
  // A fixture's card lies over this place until its game begins.
  if (room.match.reserved && state?.players.includes(null)) return null;
  if (state?.status === 'finished') return afterGame(room, state);
  if (seat === null || state?.status !== 'playing') return null;
  return [
    offerButton(room, 'takeback', { icon: 'undo' }),
    offerButton(room, 'draw', { icon: 'equal' }),
    state.more_time && giftButton(room, state.more_time, seat),
    state.may[seat].includes('abort')
      ? commandButton(room, t('abort'), { type: 'abort' }, { kind: 'danger', icon: 'close' })
      : resignButton(room),
  ];
}

/** @type {(room: Room, state: Wire.State) => Child} */
function afterGame(room, { offers, rematch, may, ply }) {
  const { seat, match } = room;
  const hasRematch = seat !== null && (may[seat].includes('rematch') || offers?.some((offer) => offer.seat === seat));
  return [
    rematch
      ? h('a.button.primary', { href: href(`/r/${rematch}`) }, icon('next'), t('rematch.go'))
      : hasRematch && offerButton(room, 'rematch', { kind: 'primary', icon: 'flip' }),
    ply > 0 && h('a.button', { href: href(`/m/${match.id}`, { review: 1 }) }, icon('eye'), t('room.replay')),
    h('a.button', { href: href('/') }, icon('plus'), t('table.new')),
  ];
}

/**
 * Asks for my answer to an offer, if one stands.
 * @type {(room: Room, names: string[]) => Child}
 */
export function offerQuestion(room, names) {
  const offer = offerToMe(room);
  if (!offer) return null;
  const { kind } = offer;
  return h(
    'div.question',
    h('p', offerText(offer, names, room.state)),
    commandButton(room, t('offer.accept'), { type: 'accept', kind }, { kind: 'primary' }),
    commandButton(room, t('offer.decline'), { type: 'decline', kind }),
  );
}

/**
 * That my opponent is away, and when I can claim the game.
 * @type {(room: Room, names: string[]) => string}
 */
export function absence(room, names) {
  const wait = claimInMs(room);
  if (wait === null) return '';
  const key = wait === 0 ? 'claim.now' : room.state?.claim_aborts ? 'claim.soon.abort' : 'claim.soon';
  const name = shorten(names[1 - Number(room.seat)], 10);
  return t(key, { name, time: formatClock(wait + 999).replace(/\.\d$/, '') });
}

/** @param {Room} room */
export const claimButton = (room) =>
  button(t(room.state?.claim_aborts ? 'claim.abort' : 'claim'), () => room.send({ type: 'claim' }), {
    kind: 'primary',
  });

/**
 * What a player is told of a change that the board doesn't explain: an offer's end, a takeback, or a gift of time.
 * With no state `before`, the page has just opened, and only the other seat's last answer is news.
 * @type {(before: Wire.State | undefined, room: Room, names: string[]) => string | undefined}
 */
export function news(before, { state, seat }, names) {
  if (!state || seat === null || state.seq === before?.seq) return;
  const name = shorten(names[1 - seat]);
  const { ended_offer: ended, more_time: gifts } = state;
  if (ended) {
    const byMe = (ended.seat === seat) === (ended.how === 'withdrawn');
    return byMe ? undefined : t(`offer.${ended.kind}.${ended.how}`, { name });
  }
  if (!before) return;
  if (state.ply < before.ply) return t('offer.takeback.done', { count: before.ply - state.ply });
  for (const giver of [1 - seat, seat]) {
    const ms = gifts && before.more_time && gifts.ms * (gifts.given[giver] - before.more_time.given[giver]);
    if (ms) return t(giver === seat ? 'gift.given' : 'gift.got', { name, time: formatGift(ms) });
  }
}
