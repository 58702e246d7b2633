import { moveName } from '../games/index.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button } from '../ui/controls.js';

/** @typedef {Wire.SeatMove & { turn: number | undefined }} Choice */

/** Holds a chosen move back until it is confirmed, for a player who has asked for that in Settings. */
export class Confirmation {
  /** @type {Choice | undefined} */
  #held;

  /**
   * @param {import('./room.js').Room} room
   * @param {import('../table/table.js').Table} table
   * @param {() => void} changed
   */
  constructor(room, table, changed) {
    this.room = room;
    this.table = table;
    this.changed = changed;
    table.element.addEventListener('keydown', (event) => event.key === 'Escape' && this.choice && this.#answer(false));
  }

  /** The move that waits to be confirmed. It is forgotten once it can't be played. */
  get choice() {
    const { state, seat, pending } = this.room;
    const held = this.#held;
    const isOpen = held?.seat === seat && held.turn === state?.turn && state?.to_move.includes(held.seat) && !pending;
    return isOpen ? held : undefined;
  }

  /** @param {Choice} choice */
  hold(choice) {
    this.#held = choice;
    this.changed();
    this.table.question.querySelector('button')?.focus({ preventScroll: true });
  }

  question() {
    const { choice } = this;
    return (
      choice &&
      h(
        'div.question',
        { role: 'group', 'aria-label': t('confirm.asks', { move: moveName(choice.move) }) },
        h('p', t('confirm.asks', { move: moveName(choice.move) })),
        button(t('confirm'), () => this.#answer(true), { kind: 'primary' }),
        button(t('cancel'), () => this.#answer(false)),
      )
    );
  }

  /** @param {boolean} isConfirmed */
  #answer(isConfirmed) {
    const { choice } = this;
    this.#held = undefined;
    this.table.focus();
    if (choice && isConfirmed) this.room.play(choice.move);
    else this.changed();
  }
}
