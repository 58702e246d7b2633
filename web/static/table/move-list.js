import { loadedGame, moveName } from '../games/index.js';
import { h, set } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { seatMark } from '../ui/seats.js';

/** @typedef {{ text: string, label: string, tone: string }} Remark */

/** The moves of a game, a line for each run of one seat's. With `seek`, each is a button that goes to it. */
export class MoveList {
  /** @type {HTMLElement[]} */
  #items = [];
  /** @type {string[]} */
  #keys = [];
  #list = h('ol');

  /** @param {(ply: number) => void} [seek] */
  constructor(seek) {
    this.seek = seek;
    this.element = h(
      'div.moves',
      { tabindex: 0, role: 'group', 'aria-label': t('table.moves'), 'data-empty': t('table.noMoves') },
      this.#list,
    );
  }

  /** @type {(moves: Wire.SeatMove[], current?: number, remarks?: (Remark | undefined)[]) => void} */
  show(moves, current = moves.length, remarks = []) {
    const keys = moves.map(({ seat, move }, at) => `${seat}${move}${remarks[at]?.text}`);
    if (this.#keys.some((key, at) => key !== keys[at])) {
      this.#list.replaceChildren();
      this.#items = [];
    }
    this.#keys = keys;
    for (let at = this.#items.length; at < moves.length; at++)
      this.#add(moves[at], at, moves[at - 1]?.seat, remarks[at]);
    this.#list.querySelector('[aria-current]')?.removeAttribute('aria-current');
    set(this.element, { 'data-empty': moves.length ? null : t('table.noMoves') });
    const item = this.#items[current - 1];
    if (item) set(item, { 'aria-current': 'step' });
    requestAnimationFrame(() => (this.element.scrollTop = (item?.offsetTop ?? 0) - this.element.clientHeight / 2));
  }

  /** @type {(made: Wire.SeatMove, at: number, seatBefore?: number, remark?: Remark) => void} */
  #add({ seat, move }, at, seatBefore, remark) {
    if (seat !== seatBefore)
      this.#list.append(h('li', { 'data-seat': seat }, seatMark(seat), h('span.visually-hidden', t(`seat.${seat}`))));
    const content = [
      moveName(move),
      remark && [h('span', { 'aria-hidden': true }, remark.text), h('span.visually-hidden', remark.label)],
    ];
    const look = { 'data-tone': remark?.tone, 'data-number': at + 1 };
    const item = this.seek
      ? h('button.move', { ...look, onclick: () => this.seek?.(at + 1) }, content)
      : h('span.move', look, content);
    this.#list.lastElementChild?.append(item, ' ');
    this.#items.push(item);
  }
}

/**
 * The moves whose steps a position shows: none while a choice is secret, and both once it isn't.
 * @type {(game: Wire.GameKind, moves: Wire.SeatMove[], standing: Wire.Standing) => Wire.SeatMove[]}
 */
export function lastMoves(game, moves, { ply, steps }) {
  const count = steps.length && (loadedGame(game).movesIn?.(steps) ?? 1);
  return moves.slice(ply - count, ply);
}
