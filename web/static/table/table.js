import { SEATS, loadBoard, scores } from '../games/index.js';
import { Tempo } from '../games/tempo.js';
import { fill, h, set } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { announce } from '../ui/notices.js';
import { seatMark } from '../ui/seats.js';
import { briefly, narrate, resultText, turnText } from './narration.js';

/**
 * A view, and what the table says about it.
 * @typedef {object} Telling
 * @property {string[]} names
 * @property {Wire.Seat | null} [me] The seat that is spoken to as "you".
 * @property {Wire.Seat[]} toMove
 * @property {Wire.Outcome | null} [result]
 * @property {Wire.Step[]} [steps] What `last` did.
 * @property {string} [headline] In place of whose turn it is, or the result.
 * @property {string} [detail] In place of what just happened.
 * @property {() => void} [shown] Called once the scene stands on the board.
 */
/** @typedef {import('../games/index.js').View & Telling} Scene */

/** A table with more moves than this left to animate jumps to the last. */
const MOST_BEHIND = 4;

/** @type {(game: Wire.GameKind, options: import('../games/index.js').BoardOptions) => Promise<Table>} */
export const createTable = async (game, options) => new Table(game, await loadBoard(game, options), options.signal);

/** A board between its two players' name plates, with a line that says what is happening. */
export class Table {
  #plates = SEATS.map((seat) => {
    const [name, note, score, extras] = [h('bdi.name'), h('small'), h('b.score'), h('span.extras')];
    return {
      name,
      note,
      score,
      extras,
      element: h('div.plate', seatMark(seat), h('span.who', name, note), extras, score),
    };
  });
  #headline = h('strong');
  #detail = h('span');
  #status = h('p.status', this.#headline, this.#detail);
  /** For a card that covers the board. */
  cover = h('div.cover');
  /** For a question or buttons under the board. */
  prompt = h('div.prompt');
  /** @type {Scene | undefined} */
  #standing;
  /**
   * The move being animated, then those that wait.
   * @type {{ scene: Scene, budgetMs?: number }[]}
   */
  #queue = [];
  /** @type {Tempo | undefined} */
  #tempo;
  #said = '';

  /**
   * @param {Wire.GameKind} game
   * @param {import('../games/index.js').Board} board
   * @param {AbortSignal} signal
   */
  constructor(game, board, signal) {
    this.game = game;
    this.board = board;
    const stage = h('div.stage', board.element);
    const plates = this.#plates.map((plate) => plate.element);
    this.element = h('div.table', { 'data-game': game }, plates, stage, this.cover, this.#status, this.prompt);
    // The press that skips must not also choose whatever appears under it.
    const skip = (/** @type {Event} */ event) => {
      if (!this.#tempo) return;
      event.stopPropagation();
      this.catchUp();
    };
    stage.addEventListener('click', skip, true);
    addEventListener('keydown', (event) => event.key === 'Escape' && this.catchUp(), { signal });
    document.addEventListener('visibilitychange', () => this.catchUp(), { signal });
    signal.addEventListener('abort', () => {
      this.#queue = [];
      this.#tempo?.skip();
    });
  }

  /** Hands the keyboard to the board, when whatever had it has gone. */
  focus() {
    /** @type {HTMLElement | null} */ (this.element.querySelector('.controls'))?.focus({ preventScroll: true });
  }

  /**
   * Where a seat's clock and presence go.
   * @param {number} seat
   */
  extras(seat) {
    return this.#plates[seat].extras;
  }

  /**
   * Shows a scene at once, or, if it only retouches the move being animated, after that.
   * @param {Scene} scene
   */
  show(scene) {
    const last = this.#queue.at(-1);
    if (!last) return this.#draw(scene);
    const moved = JSON.stringify(last.scene.position) !== JSON.stringify(scene.position);
    last.scene = scene;
    if (moved) this.catchUp();
  }

  /**
   * Animates the move that leads to a scene, within a time if one is given.
   * @type {(scene: Scene, budgetMs?: number) => void}
   */
  play(scene, budgetMs) {
    if (!this.#standing) return this.#draw(scene);
    this.#queue.push({ scene, budgetMs });
    if (this.#queue.length > MOST_BEHIND) this.catchUp();
    if (!this.#tempo) this.#run();
  }

  /** Jumps to the end of all that is being animated. */
  catchUp() {
    this.#queue.splice(0, this.#queue.length - 1).forEach(({ scene }) => this.#speak(scene));
    this.#tempo?.skip();
  }

  async #run() {
    while (this.#queue.length && this.#standing) {
      const [{ scene }, { budgetMs = Infinity }] = [this.#queue[0], this.#queue[this.#queue.length - 1]];
      const tempo = (this.#tempo = new Tempo(scene.steps ?? [], budgetMs / this.#queue.length));
      if (!tempo.skipped) {
        this.board.show({ position: this.#standing.position, near: scene.near, names: scene.names, last: scene.last });
        set(this.element, { 'data-animating': true });
        set(this.#status, { 'data-tone': null });
        fill(this.#headline, narrate({ game: this.game, ...scene }, scene.last ?? [], []).join(' '));
        fill(this.#detail, this.game !== 'watermelon' && t('table.skip'));
        await this.board.play(scene.steps ?? [], tempo);
      }
      const done = this.#queue.shift();
      if (done) this.#draw(done.scene);
    }
    this.#tempo = undefined;
    set(this.element, { 'data-animating': null });
  }

  /** @param {Scene} scene */
  #draw(scene) {
    this.#standing = scene;
    const { position, names, me, toMove, near = 0, legal, result } = scene;
    this.board.show(scene);
    this.#plates.forEach(({ element, name, note, score }, seat) => {
      set(element, { 'data-end': seat === near ? 'near' : 'far', 'data-turn': toMove.some((mover) => mover === seat) });
      const count = 'to_place' in position ? position.to_place[seat] : 0;
      fill(name, names[seat]);
      fill(note, [seat === me && t('you'), count && t('table.toPlace', { count })].filter(Boolean).join(' · '));
      fill(score, h('span.visually-hidden', t('table.score')), scores(position)[seat]);
    });
    const { headline, detail } = this.#speak(scene);
    set(this.#status, { 'data-tone': result ? 'over' : legal?.flat().length ? 'go' : null });
    fill(this.#headline, headline);
    fill(this.#detail, detail);
    scene.shown?.();
  }

  /**
   * Tells a screen reader whatever is new in a scene, and gives the short form for the eye.
   * @param {Scene} scene
   */
  #speak(scene) {
    const { position, names, toMove, result, last = [], steps = [] } = scene;
    const company = { game: this.game, names, me: scene.me };
    const story = narrate(company, last, steps);
    const [usual, why] = result
      ? resultText(company, result, position)
      : [toMove.length ? turnText(company, toMove, position) : '', ''];
    const headline = scene.headline ?? usual;
    const score = names.map((name, seat) => `${name} ${scores(position)[seat]}`).join(', ');
    const said = [
      ...(scene.detail ? [scene.detail] : story),
      story.length && !scene.detail ? `${score}.` : '',
      headline,
      why,
    ]
      .join(' ')
      .trim();
    if (said !== this.#said && !scene.chosen && this.element.isConnected) announce(said);
    this.#said = said;
    return { headline, detail: scene.detail ?? (why || briefly(story)) };
  }
}
