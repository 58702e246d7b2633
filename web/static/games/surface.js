import { fill, h, set, svg } from '../lib/dom.js';
import { t } from '../lib/i18n.js';

/** @typedef {{ x: number, y: number }} Spot */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Spot} spot */
export const translate = ({ x, y }) => `translate(${x}px,${y}px)`;

/** An SVG drawing, centred on 0,0, with real buttons laid over it. */
export class Surface {
  drawing = svg('svg', { 'aria-hidden': true });
  controls = h('div.controls');
  #marks = h('div.marks', { 'aria-hidden': true });
  frame = h('div.frame', this.drawing, this.controls, this.#marks);
  #size = { width: 1, height: 1 };

  /**
   * @param {Wire.GameKind} game
   * @param {import('./types.d.ts').BoardOptions} options
   * @param {() => void} resized
   */
  constructor(game, { picture, signal }, resized) {
    this.element = h('div.board', { 'data-game': game }, this.frame);
    if (picture) this.controls.remove();
    else set(this.controls, { role: 'group', tabindex: -1, 'aria-label': t(`${game}.board.keys`) });
    this.controls.addEventListener('keydown', (event) => this.#onKey(event));
    const observer = new ResizeObserver(resized);
    observer.observe(this.element);
    signal.addEventListener('abort', () => observer.disconnect());
  }

  /** The space that the board has, in pixels. Before it is on the page, any size will do. */
  get space() {
    return { width: this.element.clientWidth || 600, height: this.element.clientHeight || 300 };
  }

  /**
   * Sets the drawing's size in its own units, and the pixels to a unit.
   * @type {(width: number, height: number, scale: number) => void}
   */
  resize(width, height, scale) {
    this.#size = { width, height };
    set(this.drawing, { viewBox: `${-width / 2} ${-height / 2} ${width} ${height}` });
    Object.assign(this.frame.style, { width: `${width * scale}px`, height: `${height * scale}px` });
  }

  /**
   * Centres an element on a spot of the drawing.
   * @type {(element: HTMLElement, spot: Spot, width?: number, height?: number) => HTMLElement}
   */
  centre(element, { x, y }, width, height) {
    const across = (/** @type {number} */ units) => `${(100 * units) / this.#size.width}%`;
    const down = (/** @type {number} */ units) => `${(100 * units) / this.#size.height}%`;
    Object.assign(element.style, { left: across(x + this.#size.width / 2), top: down(y + this.#size.height / 2) });
    if (width && height) Object.assign(element.style, { width: across(width), height: down(height) });
    return element;
  }

  /**
   * Where a pointer is, in the drawing's units.
   * @param {PointerEvent} event
   */
  spotOf({ clientX, clientY }) {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    return {
      x: ((clientX - left) / width - 0.5) * this.#size.width,
      y: ((clientY - top) / height - 0.5) * this.#size.height,
    };
  }

  /** @type {(marks: import('./types.d.ts').Mark[], spotOf: (mark: Wire.SeatMove) => Spot) => void} */
  showMarks(marks, spotOf) {
    fill(
      this.#marks,
      marks.map((mark) => this.centre(h('span.mark', { 'data-tone': mark.tone }, mark.text), spotOf(mark))),
    );
  }

  /**
   * Says what a control is, and which move it makes, if any.
   * @type {(control: HTMLElement, label: string, move: string | null, editable: boolean) => void}
   */
  describe(control, label, move, editable) {
    const usable = move !== null || editable;
    set(control, {
      'aria-label': label,
      'data-move': move,
      'aria-disabled': usable ? null : true,
      tabindex: usable ? 0 : -1,
    });
  }

  /** Keeps the board within reach of Tab while nothing on it can be chosen. */
  keepTabStop() {
    if (!this.controls.querySelector('[tabindex="0"]'))
      this.controls.querySelector('button')?.setAttribute('tabindex', '0');
  }

  /**
   * Arrows go to the nearest control that way, and a control's own key presses it.
   * @param {KeyboardEvent} event
   */
  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const controls = [...this.controls.querySelectorAll('button')];
    const named = controls.filter((control) => control.dataset.key === event.key.toLowerCase());
    const target = named.find((control) => control.dataset.move) ?? named[0];
    if (target) {
      event.preventDefault();
      target.focus();
      if (!event.repeat) target.click();
    } else if (event.key in ARROWS && event.target === this.controls) {
      event.preventDefault();
      controls.find((control) => control.tabIndex === 0)?.focus();
    } else if (event.key in ARROWS && event.target instanceof HTMLElement) {
      event.preventDefault();
      const [dx, dy] = ARROWS[event.key];
      const from = event.target;
      const cost = (/** @type {HTMLElement} */ to) => {
        const x = to.offsetLeft - from.offsetLeft;
        const y = to.offsetTop - from.offsetTop;
        const ahead = x * dx + y * dy;
        return ahead > 4 ? ahead + 2 * Math.abs(x * dy - y * dx) : Infinity;
      };
      controls.reduce((best, control) => (cost(control) < cost(best) ? control : best), from).focus();
    }
  }
}
