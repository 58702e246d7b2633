import { fill, set, svg } from '../../lib/dom.js';
import { translate } from '../surface.js';
import { drawHollow, drawSeed } from './art.js';
import { seedSpot } from './layout.js';

/** Seeds under this many layers would not be seen. */
const LAYERS_DRAWN = 4;

/** One pit or store, with its seeds and its count. */
export class Hole {
  #count = 0;
  #heap = svg('g');
  #figure = svg('text');

  /**
   * @param {import('./layout.js').Layout} layout
   * @param {number} index
   */
  constructor(layout, index) {
    const { game, holes, fontSize } = layout;
    const { x, y, radii, seat, pit, isStore, count, number, arrow } = holes[index];
    this.game = game;
    this.index = index;
    this.place = holes[index];
    const [wide, tall] = isStore ? [1.1 * fontSize, 0.72 * fontSize] : [0.78 * fontSize, 0.58 * fontSize];
    this.ground = svg(
      'g.hole',
      { 'data-seat': seat, class: isStore ? 'store' : 'pit' },
      svg(
        'g',
        { transform: `translate(${x} ${y})` },
        drawHollow(layout, radii),
        svg('path.burn', { d: 'M-17-17 17 17M17-17-17 17' }),
      ),
      svg(
        'g.count',
        { transform: `translate(${count.x} ${count.y})`, 'font-size': fontSize },
        svg('rect', { x: -wide, y: -tall, width: 2 * wide, height: 2 * tall, rx: tall }),
        this.#figure,
      ),
      !isStore && [
        svg('text.pit-number', { ...number, 'font-size': Math.min(fontSize * 0.58, 29) }, pit),
        svg('polyline.arrow', { points: arrow.map(({ x, y }) => `${x},${y}`).join(' ') }),
      ],
    );
    this.seeds = svg('g', { transform: `translate(${x} ${y})` }, this.#heap);
    this.setCount(0);
  }

  get count() {
    return this.#count;
  }

  /**
   * Changes the count, and gives the seeds that this added to the picture.
   * @param {number} count
   */
  setCount(count) {
    this.#count = count;
    fill(this.#figure, count);
    set(this.ground, { 'data-empty': count === 0 });
    while (this.#heap.childElementCount > count) this.#heap.lastChild?.remove();
    const added = [];
    for (let index = this.#heap.childElementCount; index < count; index++) {
      const { x, y, turn, layer } = seedSpot(this.place.radii, this.index, index);
      if (layer === LAYERS_DRAWN) break;
      const seed = drawSeed(this.game, index + this.index * 3);
      set(seed, { transform: `translate(${x} ${y}) rotate(${turn}) scale(1.1)` });
      added.push(this.#heap.appendChild(svg('g', seed)));
    }
    return added;
  }

  /**
   * Adds seeds that fly in from a spot.
   * @type {(count: number, from: import('../surface.js').Spot, tempo: import('../tempo.js').Tempo, beats: number) => void}
   */
  receive(count, from, tempo, beats) {
    const start = translate({ x: from.x - this.place.x, y: from.y - this.place.y });
    const added = this.setCount(this.#count + count);
    added.forEach((seed, at) => {
      tempo.animate(
        seed,
        [{ transform: `${start} scale(1.15)` }, { transform: 'none' }],
        beats * 0.75,
        (beats * 0.25 * at) / added.length,
      );
    });
  }
}

/** A seat's hand, which carries seeds round the board. */
export class Hand {
  count = 0;
  /**
   * The hole that it is over, if that is known.
   * @type {number | null}
   */
  hole = null;
  spot = { x: 0, y: 0 };
  #figure = svg('text');
  #disc = svg('circle');

  /** @param {Wire.Seat} seat */
  constructor(seat) {
    this.seat = seat;
    this.element = svg('g.hand', { 'data-seat': seat }, this.#disc, this.#figure);
  }

  /** @type {(layout: import('./layout.js').Layout, tempo?: import('../tempo.js').Tempo) => void} */
  draw({ holes, fontSize, spot }, tempo) {
    const from = this.spot;
    const over = this.hole === null ? spot(0, 0) : holes[this.hole].hand;
    const aside = spot(this.seat ? 16 : -16, 0);
    this.spot = { x: over.x + aside.x, y: over.y + aside.y };
    set(this.element, { 'font-size': fontSize, visibility: this.count ? null : 'hidden' });
    set(this.#disc, { r: fontSize * 0.85 });
    fill(this.#figure, this.count);
    this.element.style.transform = translate(this.spot);
    tempo?.animate(this.element, [{ transform: translate(from) }, { transform: translate(this.spot) }], 0.8);
  }
}
