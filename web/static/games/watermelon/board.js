import { fill, h, set, svg } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { playSound } from '../../ui/sound.js';
import { Surface, translate } from '../surface.js';
import { PIECE_RADIUS, POINTS, SIZE, STEP, along, drawMelon, drawPiece, spotOf } from './art.js';

/** @typedef {import('../types.d.ts').View<Wire.WatermelonPosition>} View */

/** How far a pointer travels, in the drawing's units, before a press becomes a drag. */
const DRAG_FROM = 22;

export const styles = ['games/watermelon/board.css'];

/** @type {import('../types.d.ts').BoardModule['createBoard']} */
export const createBoard = (game, options) => new WatermelonBoard(game, options);

class WatermelonBoard {
  /** @type {View} */
  #view = { position: { board: '.'.repeat(POINTS.length), to_place: [0, 0] } };
  /** The point whose piece is picked up. */
  #selected = '';
  /** The move that a drag has already shown. */
  #dragged = '';
  /** @type {Map<string, SVGElement>} */
  #pieces = new Map();
  #under = svg('g');
  #over = svg('g');
  #controls = [...POINTS].map((point) =>
    h('button', {
      type: 'button',
      'data-key': point,
      onclick: () => this.#press(point),
      onpointerdown: (event) => this.#drag(point, event),
    }),
  );

  /**
   * @param {Wire.GameKind} game
   * @param {import('../types.d.ts').BoardOptions} options
   */
  constructor(game, options) {
    this.options = options;
    this.surface = new Surface(game, options, () => this.#fit());
    this.element = this.surface.element;
    fill(this.surface.drawing, drawMelon(), this.#under, this.#over);
    fill(this.surface.controls, this.#controls);
    this.surface.controls.addEventListener('keydown', (event) => event.key === 'Escape' && this.#select(''));
    this.#fit();
  }

  #fit() {
    const { width, height } = this.surface.space;
    this.surface.resize(SIZE, SIZE, Math.min(width, height) / SIZE);
  }

  get #near() {
    return this.#view.near ?? 0;
  }

  /** Every move that the viewer may make. */
  get #moves() {
    return (this.#view.legal ?? []).flatMap((moves, seat) =>
      moves.map((move) => ({ seat: /** @type {Wire.Seat} */ (seat), move })),
    );
  }

  /**
   * The move that a press on this point would complete.
   * @param {string} point
   */
  #moveTo(point) {
    return this.#moves.find(({ move }) => move === point || move === `${this.#selected}-${point}`);
  }

  /** @param {string} point */
  #canLift(point) {
    return this.#moves.some(({ move }) => move.startsWith(`${point}-`));
  }

  /** @param {import('../types.d.ts').View} view */
  show(view) {
    this.#view = /** @type {View} */ (view);
    this.#pieces.clear();
    fill(this.#over);
    [...this.#view.position.board].forEach((seat, at) => seat !== '.' && this.#put(seat, POINTS[at]));
    if (view.chosen) this.#put(view.chosen.seat, view.chosen.move.slice(-1)).classList.add('ghost');
    this.#select(this.#canLift(this.#selected) ? this.#selected : '');
  }

  /** @type {(seat: number | string, point: string) => SVGElement} */
  #put(seat, point) {
    const piece = this.#over.appendChild(drawPiece(seat, point));
    piece.style.transform = translate(spotOf(point, this.#near));
    this.#pieces.set(point, piece);
    return piece;
  }

  /**
   * Picks up a piece, or none, and marks all that follows from it.
   * @param {string} selected
   */
  #select(selected) {
    this.#selected = selected;
    const { position, names, last = [], chosen, marks = [], edit } = this.#view;
    const trail = (/** @type {string} */ move, /** @type {string} */ tone) =>
      move.length > 1 &&
      svg('polyline.trail', {
        'data-tone': tone,
        points: along(move[0], move[2], this.#near)
          .map(({ x, y }) => `${x},${y}`)
          .join(' '),
      });
    const points = [...POINTS].map((point, at) => {
      const seat = position.board[at];
      const spot = spotOf(point, this.#near);
      const open = Boolean(this.#moveTo(point));
      const liftable = this.#canLift(point);
      if (!this.options.picture) {
        const contents = seat === '.' ? t('watermelon.board.empty') : (names?.[Number(seat)] ?? t(`seat.${seat}`));
        this.surface.describe(
          this.#controls[at],
          t('watermelon.board.point', { point, contents }),
          open || liftable ? point : null,
          Boolean(edit),
        );
        set(this.#controls[at], { 'aria-pressed': liftable ? point === selected : null });
        this.surface.centre(this.#controls[at], spot, STEP, STEP);
      }
      const role = point === selected ? 'selected' : open ? 'open' : liftable && !selected ? 'liftable' : null;
      const isLast = [...last, chosen].some((made) => made?.move.endsWith(point));
      return svg(
        'g.point',
        { transform: `translate(${spot.x} ${spot.y})`, 'data-role': role, 'data-last': isLast },
        svg('circle.halo', { r: PIECE_RADIUS + 6 }),
        svg('circle.dot', { r: open ? 27 : 20 }),
        svg('text', point),
      );
    });
    const trails = [
      ...last.map(({ move }) => trail(move, 'last')),
      chosen && trail(chosen.move, 'last'),
      ...marks.map(({ move, tone }) => trail(move, tone)),
    ];
    fill(this.#under, trails, points);
    this.surface.keepTabStop();
    this.surface.showMarks(marks, ({ move }) =>
      move.length > 1 ? along(move[0], move[2], this.#near)[11] : spotOf(move, this.#near),
    );
  }

  /** @param {string} point */
  #press(point) {
    const move = this.#moveTo(point);
    if (this.#view.edit) this.#view.edit(POINTS.indexOf(point));
    else if (move) this.#make(move);
    else this.#select(point !== this.#selected && this.#canLift(point) ? point : '');
  }

  /** @param {Wire.SeatMove} move */
  #make(move) {
    this.#select('');
    this.options.onMove?.(move);
  }

  /** @type {(point: string, down: PointerEvent) => void} */
  #drag(point, down) {
    if (!this.#canLift(point) || down.button !== 0) return;
    const start = this.surface.spotOf(down);
    const held = new AbortController();
    const distance = (/** @type {PointerEvent} */ event, /** @type {import('../surface.js').Spot} */ { x, y }) => {
      const spot = this.surface.spotOf(event);
      return Math.hypot(spot.x - x, spot.y - y);
    };
    let dragging = false;
    const follow = (/** @type {PointerEvent} */ event) => {
      const piece = this.#pieces.get(point);
      if (!piece || (!dragging && distance(event, start) < DRAG_FROM)) return;
      if (!dragging) this.#select(point);
      dragging = true;
      this.#over.appendChild(piece).style.transform = `${translate(this.surface.spotOf(event))} scale(1.15)`;
    };
    const release = (/** @type {PointerEvent} */ event) => {
      held.abort();
      if (!dragging) return;
      const isUnder = (/** @type {string} */ other) => distance(event, spotOf(other, this.#near)) < STEP * 0.6;
      const move = [...POINTS]
        .filter(isUnder)
        .map((other) => this.#moveTo(other))
        .find(Boolean);
      // A shaky tap ends where it began: the click that follows picks the piece up.
      if (document.elementFromPoint(event.clientX, event.clientY) === down.target) this.#selected = '';
      this.show(this.#view);
      if (!move || event.type !== 'pointerup') return;
      this.#dragged = move.move;
      this.#make(move);
    };
    addEventListener('pointermove', follow, { signal: held.signal });
    addEventListener('pointerup', release, { signal: held.signal });
    addEventListener('pointercancel', release, { signal: held.signal });
  }

  /** @type {(steps: Wire.Step[], tempo: import('../tempo.js').Tempo) => Promise<void>} */
  async play(steps, tempo) {
    for (const step of steps) {
      if (tempo.skipped) break;
      const beats = tempo.beatsOf(step);
      if (step.step === 'place') {
        const piece = this.#put(step.seat, step.point);
        tempo.animate(piece, [{ transform: `${piece.style.transform} scale(1.5)`, opacity: 0 }, {}], beats);
      } else if (step.step === 'slide') {
        this.#pieces.get(step.from)?.remove();
        const piece = this.#put(step.seat, step.to);
        const path = along(step.from, step.to, this.#near).map((spot) => ({ transform: translate(spot) }));
        if (this.#dragged !== `${step.from}-${step.to}`) tempo.animate(piece, path, beats);
        this.#dragged = '';
      } else if (step.step === 'remove') {
        playSound('capture');
        for (const point of step.points) this.#takeOff(point, tempo, beats);
      }
      await tempo.wait(beats);
      if (step.step === 'place' || step.step === 'slide') playSound('store');
    }
  }

  /** @type {(point: string, tempo: import('../tempo.js').Tempo, beats: number) => void} */
  #takeOff(point, tempo, beats) {
    const piece = this.#pieces.get(point);
    if (!piece) return;
    const at = piece.style.transform;
    piece.style.opacity = '0';
    tempo.animate(
      piece,
      [
        { transform: at, opacity: 1 },
        { transform: `${at} scale(1.3)`, opacity: 1 },
        { transform: `${at} scale(0.2) rotate(120deg)` },
      ],
      beats,
    );
  }
}
