import { fill, h, set } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';

/** @param {Wire.SeatMove} made */
export const isSwap = ({ move }) => move === 'swap';

/** The swap's control, in the middle of the board. It is no pit, so it has no `data-move`. */
export class SwapButton {
  #element = h('button.swap', { type: 'button', 'data-key': 's' });
  /** @type {Wire.SeatMove | undefined} */
  #offered;

  /**
   * @param {HTMLElement} controls
   * @param {(move: Wire.SeatMove) => void} choose
   */
  constructor(controls, choose) {
    this.controls = controls;
    this.#element.addEventListener('click', () => this.#offered && choose(this.#offered));
  }

  /**
   * It is on the board only while a swap is legal, chosen or marked.
   * @param {import('../types.d.ts').View} view
   */
  show({ legal = [], chosen, marks = [], names }) {
    const element = this.#element;
    const seat = legal.findIndex((moves) => moves.includes('swap'));
    this.#offered = seat < 0 ? undefined : { seat: seat ? 1 : 0, move: 'swap' };
    const mark = marks.find(isSwap);
    const isChosen = Boolean(chosen && isSwap(chosen));
    const swap = this.#offered ?? (isChosen ? chosen : mark);
    if (!swap) {
      if (document.activeElement === element) this.controls.focus({ preventScroll: true });
      return element.remove();
    }
    const starter = 1 - swap.seat;
    const label = t('kalah.board.swap.does', { name: names?.[starter] ?? t(`seat.${starter}`) });
    set(element, {
      // The name must hold all the words that are seen on the button.
      'aria-label': mark ? `${t('kalah.board.swap')} ${mark.text}. ${label}` : label,
      title: label,
      'aria-disabled': !this.#offered || null,
      'data-chosen': isChosen,
    });
    fill(
      element,
      t('kalah.board.swap'),
      mark && [' ', h('span.mark', { 'data-tone': mark.tone, 'aria-hidden': true }, mark.text)],
    );
    if (element.parentNode !== this.controls) this.controls.append(element);
  }
}
