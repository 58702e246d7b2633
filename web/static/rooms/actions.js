import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { shorten } from '../table/narration.js';
import { button } from '../ui/controls.js';
import { confirmAction } from '../ui/dialog.js';
import { formatClock } from './clocks.js';

/** @typedef {import('./room.js').Room} Room */
/** @typedef {import('../lib/dom.js').Child} Child */

/**
 * The other seat's offer that waits for my answer.
 * @param {Room} room
 */
export const offerToMe = ({ state, seat }) =>
  seat === null ? undefined : state?.offers?.find((offer) => offer.seat !== seat);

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
 * A button that makes an offer, or withdraws the one that stands.
 * @type {(room: Room, kind: Wire.OfferKind, look: Parameters<typeof button>[2]) => HTMLElement}
 */
function offerButton(room, kind, look) {
  const { state, seat } = room;
  if (state?.offers?.some((offer) => offer.seat === seat && offer.kind === kind)) {
    return button(t(`offer.${kind}.withdraw`), () => room.send({ type: 'withdraw', kind }), { icon: 'close' });
  }
  const element = button(t(`offer.${kind}`), () => room.send({ type: 'offer', kind }), look);
  element.disabled = seat === null || !state?.may[seat].includes(kind);
  return element;
}

/**
 * What a player can do beside moving.
 * @type {(room: Room) => Child}
 */
export function actions(room) {
  const { state, seat } = room;
  if (seat === null || state?.status !== 'playing') return null;
  const resign = async () => {
    if (await confirmAction(t('resign.title'), t('resign.text'), t('resign'))) room.send({ type: 'resign' });
  };
  return [
    offerButton(room, 'takeback', { icon: 'undo' }),
    offerButton(room, 'draw', { icon: 'equal' }),
    state.may[seat].includes('abort')
      ? button(t('abort'), () => room.send({ type: 'abort' }), { kind: 'danger', icon: 'close' })
      : button(t('resign'), resign, { kind: 'danger', icon: 'flag' }),
  ];
}

/**
 * What asks for an answer under the board: an offer, a claim, or what to do after the game.
 * @type {(room: Room, names: string[]) => Child}
 */
export function prompt(room, names) {
  const { state, seat, match } = room;
  const offer = offerToMe(room);
  if (offer) {
    const { kind } = offer;
    return h(
      'div.question',
      h('p', t(`offer.${kind}.asks`, { name: shorten(names[offer.seat]) })),
      button(t('offer.accept'), () => room.send({ type: 'accept', kind }), { kind: 'primary' }),
      button(t('offer.decline'), () => room.send({ type: 'decline', kind })),
    );
  }
  if (claimInMs(room) === 0) {
    const claim = button(t('claim'), () => room.send({ type: 'claim' }), { kind: 'primary' });
    return h('div.question', h('p', t('claim.now', { name: shorten(names[1 - Number(seat)]) })), claim);
  }
  if (state?.status !== 'finished') return null;
  const offered = state.offers?.some((offer) => offer.seat === seat);
  return h(
    'div.row.center',
    state.rematch
      ? h('a.button.primary', { href: href(`/r/${state.rematch}`) }, t('rematch.go'))
      : seat !== null &&
          (offered || state.may[seat].includes('rematch')) &&
          offerButton(room, 'rematch', { kind: 'primary' }),
    state.ply > 0 && h('a.button', { href: href(`/m/${match.id}`, { review: 1 }) }, t('room.replay')),
    h('a.button', { href: href('/') }, t('table.new')),
  );
}

/**
 * The wait before an absent opponent's game can be claimed, in words.
 * @type {(room: Room, names: string[]) => string}
 */
export function absence(room, names) {
  const wait = claimInMs(room);
  return wait
    ? t('claim.soon', { name: names[1 - Number(room.seat)], time: formatClock(wait + 999).replace(/\.\d$/, '') })
    : '';
}

/**
 * What to say when one of my offers has been answered.
 * @type {(before: Wire.State, room: Room) => string | undefined}
 */
export function offerOutcome(before, { state, seat }) {
  if (!state || seat === null) return;
  const gone = before.offers?.find(
    (old) => old.seat === seat && !state.offers?.some((offer) => offer.kind === old.kind),
  );
  if (state.ply < before.ply) return t('offer.takeback.done');
  const unchanged =
    state.turn === before.turn && state.status === before.status && String(state.to_move) === String(before.to_move);
  if (gone && unchanged && !state.rematch) return t('offer.ended');
}
