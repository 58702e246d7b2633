import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';

export const SEATS = /** @type {const} */ ([0, 1]);

/** Whether a player is one of the server's own bots. @param {Pick<Wire.Player, 'id'>} player */
export const isBuiltIn = ({ id }) => id.startsWith('00000000-0000-8000-');

/**
 * A seat's mark: a cut melon for seat 0, a whole one for seat 1.
 * @param {number} seat
 */
export const seatMark = (seat) => h('span.seat-mark', { 'data-seat': seat, 'aria-hidden': true });

/**
 * A long name must not push the rest of a sentence off a phone.
 * @param {string} name
 */
export const shorten = (name, longest = 18) =>
  [...name].length > longest ? `${[...name].slice(0, longest - 1).join('')}…` : name;

/**
 * Adds each seat's colour to two names that would read alike.
 * @param {string[]} names
 */
export function tellApart(names) {
  const [first, second] = names.map((name) => shorten(name).toLowerCase());
  return first === second ? names.map((name, seat) => `${shorten(name, 9)} (${t(`seat.${seat}`)})`) : names;
}

/**
 * What to call each seat of a match or a room.
 * @param {{ players: (Wire.Player | null)[], imported?: Wire.Imported | null }} match
 */
export const seatNames = ({ players, imported }) =>
  tellApart(players.map((player, seat) => player?.name ?? imported?.names[seat] ?? t(`seat.${seat}`)));

/**
 * "Ana – Ben", with each seat's mark.
 * @param {string[]} names
 */
export const versus = (names) =>
  h(
    'span.versus',
    names.map((name, seat) => h('span', seatMark(seat), h('bdi', name), ' ')),
  );
