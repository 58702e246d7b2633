import { playSound } from '../../ui/sound.js';
import { MancalaBoard } from '../mancala/board.js';
import { PLANK } from '../mancala/plank.js';
import { SwapButton, isSwap } from './swap-button.js';

export const styles = ['games/mancala/board.css', 'games/kalah/board.css'];

/** The board shrinks on the way, to stay within its space. */
const HALF_TURN = [
  { transform: 'rotate(-180deg) scale(1)' },
  { transform: 'rotate(-165deg) scale(0.6)', offset: 0.2 },
  { transform: 'rotate(-15deg) scale(0.6)', offset: 0.8 },
  { transform: 'rotate(0deg) scale(1)' },
];

/** @type {import('../types.d.ts').BoardModule['createBoard']} */
export const createBoard = (kind, options) => new KalahBoard(kind, PLANK, options);

/** A mancala board that also shows the swap. */
class KalahBoard extends MancalaBoard {
  #swap = new SwapButton(this.surface.controls, (move) => this.options.onMove?.(move));
  /** @type {import('../types.d.ts').View | undefined} */
  #view;

  /** @param {import('../types.d.ts').View} view */
  show(view) {
    this.#view = view;
    // A pit that was sown before a swap is now in the other row.
    const last = view.last?.some(isSwap) ? [] : view.last;
    super.show({ ...view, last, marks: view.marks?.filter((mark) => !isSwap(mark)) });
    this.#swap.show(view);
  }

  /** @type {MancalaBoard['play']} */
  async play(steps, tempo) {
    const [step] = steps;
    if (step?.step !== 'swap' || !this.#view || tempo.skipped) return super.play(steps, tempo);
    const { pits, stores } = /** @type {Wire.MancalaPosition} */ (this.#view.position);
    this.show({ ...this.#view, position: { pits: [pits[1], pits[0]], stores: [stores[1], stores[0]] } });
    // Upside down, the new position looks like the old one. The figures appear once they are nearly upright.
    const { drawing } = this.surface;
    const beats = tempo.beatsOf(step);
    tempo.animate(drawing, HALF_TURN, beats);
    for (const figure of drawing.querySelectorAll('.count, .pit-number'))
      tempo.animate(figure, [{ opacity: 0, offset: 0 }], 1, beats - 1);
    playSound('swap');
    await tempo.wait(beats);
  }
}
