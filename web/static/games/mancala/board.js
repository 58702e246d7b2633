import { fill, h, set } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { settings } from '../../lib/storage.js';
import { playSound } from '../../ui/sound.js';
import { Surface } from '../surface.js';
import { definePaints, drawBody } from './art.js';
import { Hand, Hole } from './holes.js';
import { layOut } from './layout.js';

/** @typedef {import('../types.d.ts').View<Wire.MancalaPosition>} View */
/** @typedef {import('../tempo.js').Tempo} Tempo */

/** The keys of pits 1 to 12, as they lie on a keyboard. */
const PIT_KEYS = '1234567890-=';

/** The board of any mancala. A page that shows it needs games/mancala/board.css. */
export class MancalaBoard {
  /** @type {View | undefined} */
  #view;
  /** @type {import('./layout.js').Layout | undefined} */
  #layout;
  /** @type {Hole[]} */
  #holes = [];
  /** @type {HTMLButtonElement[]} */
  #controls = [];
  #hands = [new Hand(0), new Hand(1)];

  /**
   * @param {Wire.GameKind} game
   * @param {import('./look.d.ts').Look} look
   * @param {import('../types.d.ts').BoardOptions} options
   */
  constructor(game, look, options) {
    definePaints(game, look);
    this.look = look;
    this.game = game;
    this.options = options;
    this.surface = new Surface(game, options, () => this.#build());
    this.element = this.surface.element;
    for (const [name, colour] of Object.entries(look.colours)) this.element.style.setProperty(name, colour);
    settings.clockwise.watch(() => this.#build(), options.signal);
  }

  /** @param {import('../types.d.ts').View} given */
  show(given) {
    const view = /** @type {View} */ (given);
    const before = this.#view;
    this.#view = view;
    if (!before || before.near !== view.near || this.#layout?.pits !== view.position.pits[0].length) this.#build();
    for (const animation of this.surface.drawing.getAnimations({ subtree: true })) animation.cancel();
    this.#fillHoles(view.position);
    for (const hand of this.#hands) {
      hand.count = view.position.in_hand?.[hand.seat] ?? 0;
      if (!hand.count) hand.hole = null;
    }
    this.#decorate();
  }

  /** @param {Pick<Wire.MancalaPosition, 'pits' | 'stores' | 'burnt'>} position */
  #fillHoles({ pits, stores, burnt }) {
    for (const hole of this.#holes) {
      const { seat, pit, isStore } = hole.place;
      hole.setCount(isStore ? stores[seat] : pits[seat][pit - 1]);
      set(hole.ground, { 'data-burnt': burnt?.[seat].includes(pit) });
    }
  }

  /** Draws the board afresh for the space that it has, keeping the seeds where they are. */
  #build() {
    if (!this.#view) return;
    const { position, near = 0 } = this.#view;
    const mirrored = Boolean(this.look.canMirror) && settings.clockwise.get();
    const options = { near, mirrored, picture: Boolean(this.options.picture) };
    const layout = (this.#layout = layOut(this.game, this.look, position.pits[0].length, this.surface.space, options));
    const counts = this.#holes.map((hole) => hole.count);
    this.#holes = layout.holes.map((_, index) => new Hole(layout, index));
    this.#fillHoles(position);
    if (counts.length === this.#holes.length) this.#holes.forEach((hole, index) => hole.setCount(counts[index]));
    else {
      this.#controls = this.#holes.map((_, index) =>
        h('button', { type: 'button', onclick: () => this.#press(index) }),
      );
      fill(this.surface.controls, this.#controls);
    }
    this.surface.resize(layout.width, layout.height, layout.scale);
    const grounds = this.#holes.map((hole) => hole.ground);
    const seeds = this.#holes.map((hole) => hole.seeds);
    fill(
      this.surface.drawing,
      drawBody(layout),
      grounds,
      seeds,
      this.#hands.map((hand) => hand.element),
    );
    layout.holes.forEach(({ target, targetSize }, index) =>
      this.surface.centre(this.#controls[index], target, targetSize[0], targetSize[1]),
    );
    this.#decorate();
  }

  /** Marks what can be chosen, what was chosen, and what each control is. */
  #decorate() {
    const view = this.#view;
    const layout = this.#layout;
    if (!view || !layout) return;
    for (const hand of this.#hands) hand.draw(layout);
    if (this.options.picture) return;
    this.#holes.forEach(({ place: { seat, pit, isStore }, ground, count }, index) => {
      const isThis = (/** @type {Wire.SeatMove | null | undefined} */ made) =>
        made?.seat === seat && made.move === String(pit);
      const legal = Boolean(view.legal?.[seat].includes(String(pit)));
      set(ground, { 'data-legal': legal, 'data-last': view.last?.some(isThis), 'data-chosen': isThis(view.chosen) });
      const contents = view.position.burnt?.[seat].includes(pit)
        ? t(`${this.game}.board.burnt`)
        : t(`${this.game}.board.count`, { count });
      const label = t(`${this.game}.board.${isStore ? 'store' : 'pit'}`, {
        name: view.names?.[seat] ?? t(`seat.${seat}`),
        pit,
        contents,
      });
      this.surface.describe(this.#controls[index], label, legal ? String(pit) : null, Boolean(view.edit));
      set(this.#controls[index], { 'data-key': legal ? PIT_KEYS[pit - 1] : null });
    });
    this.surface.keepTabStop();
    this.surface.showMarks(
      view.marks ?? [],
      ({ seat, move }) => layout.holes[seat * (layout.pits + 1) + Number(move) - 1],
    );
  }

  /** @param {number} index */
  #press(index) {
    const { move } = this.#controls[index].dataset;
    if (move) this.options.onMove?.({ seat: this.#holes[index].place.seat, move });
    else this.#view?.edit?.(index);
  }

  /** @type {(steps: Wire.Step[], tempo: Tempo) => Promise<void>} */
  async play(steps, tempo) {
    for (const [at, step] of steps.entries()) {
      if (tempo.skipped) break;
      // In a race, both hands lift together.
      if (step.step === 'lift' && steps[at + 1]?.step === 'lift') this.#lift(step);
      else await this.#animate(step, tempo);
    }
  }

  /** @type {(step: Wire.Step, tempo: Tempo) => Promise<void>} */
  async #animate(step, tempo) {
    switch (step.step) {
      case 'drop':
        for (const hole of step.holes) await this.#drop([[step.seat, hole]], tempo);
        return;
      case 'ticks':
        for (const holes of step.holes) await this.#drop([...holes.entries()], tempo);
        return;
      case 'lift':
      case 'relay':
        this.#lift(step);
        break;
      case 'capture':
        await tempo.wait(1);
        return this.#moveToStore(
          step.seat,
          step.holes.map((hole) => this.#holes[hole]),
          tempo,
          tempo.beatsOf(step) - 1,
        );
      case 'sweep':
        return this.#moveToStore(
          step.seat,
          this.#holes.filter(({ place }) => place.seat === step.seat && !place.isStore),
          tempo,
          tempo.beatsOf(step),
        );
      case 'round':
        await tempo.wait(tempo.beatsOf(step));
        return this.#fillHoles(step);
    }
    await tempo.wait(tempo.beatsOf(step));
  }

  /** @param {{ seat: number, hole: number, count: number }} step */
  #lift({ seat, hole, count }) {
    this.#holes[hole].setCount(0);
    this.#moveHand(seat, hole, count);
  }

  /** @type {(seat: number, hole: number, count: number, tempo?: Tempo) => void} */
  #moveHand(seat, hole, count, tempo) {
    Object.assign(this.#hands[seat], { hole, count });
    if (this.#layout) this.#hands[seat].draw(this.#layout, tempo);
  }

  /**
   * One beat, in which each of these seats drops a seed in a hole.
   * @type {(drops: number[][], tempo: Tempo) => Promise<void>}
   */
  async #drop(drops, tempo) {
    if (tempo.skipped) return;
    for (const [seat, hole] of drops) {
      this.#holes[hole].receive(1, this.#hands[seat].spot, tempo, 1.2);
      this.#moveHand(seat, hole, this.#hands[seat].count - 1, tempo);
    }
    await tempo.wait(1);
    playSound(this.#holes[drops[0][1]].place.isStore ? 'store' : 'drop');
  }

  /** @type {(seat: number, from: Hole[], tempo: Tempo, beats: number) => Promise<void>} */
  #moveToStore(seat, from, tempo, beats) {
    const store = this.#holes[((seat + 1) * this.#holes.length) / 2 - 1];
    for (const hole of from) {
      store.receive(hole.count, hole.place, tempo, beats);
      hole.setCount(0);
    }
    playSound('capture');
    return tempo.wait(beats);
  }
}
