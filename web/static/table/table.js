import { loadBoard, loadedGame } from '../games/index.js';
import { Tempo } from '../games/tempo.js';
import { fill, h, set } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { iconButton } from '../ui/controls.js';
import { announce } from '../ui/notices.js';
import { SEATS, seatMark } from '../ui/seats.js';
import { briefly, narrate, narrator, resultText, turnText } from './narration.js';

/**
 * A view, and what the table says about it.
 * @typedef {object} SceneText
 * @property {string[]} names
 * @property {Wire.Seat | null} [me] The seat that is addressed as "you".
 * @property {Wire.Seat[]} toMove
 * @property {Wire.Outcome | null} [result]
 * @property {Wire.Step[]} [steps] What `last` did.
 * @property {string} [headline] In place of whose turn it is, or the result.
 * @property {string} [detail] In place of what just happened.
 * @property {() => void} [shown] Called once the scene is on the board.
 */
/** @typedef {import('../games/types.d.ts').View & SceneText} Scene */

/** A table with more moves than this left to animate jumps to the last. */
const MAX_QUEUED = 4;

/** @type {(game: Wire.GameKind, options: import('../games/types.d.ts').BoardOptions) => Promise<Table>} */
export const createTable = async (game, options) => new Table(game, await loadBoard(game, options), options.signal);

/** A board between its two players' name plates, with a line that says what is happening. */
export class Table {
  #plates = SEATS.map((seat) => {
    const name = h('bdi.name');
    const note = h('small');
    const score = h('b.score');
    const extras = h('span.extras');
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
  /** For the buttons beside the board. */
  actions = h('div.actions');
  /** For a `.question`, which lies over the status, or over the board once there is a result. */
  question = h('div.prompt');
  /** @type {Scene | undefined} */
  #shown;
  /**
   * The move being animated, then those that wait.
   * @type {Scene[]}
   */
  #queue = [];
  /** When all of them must have been shown, by Date.now. */
  #deadline = Infinity;
  /** @type {Tempo | undefined} */
  #tempo;
  #announced = '';

  /**
   * @param {Wire.GameKind} game
   * @param {import('../games/types.d.ts').Board} board
   * @param {AbortSignal} signal
   */
  constructor(game, board, signal) {
    this.game = game;
    this.record = loadedGame(game);
    this.board = board;
    const stage = h('div.stage', board.element);
    const plates = this.#plates.map((plate) => plate.element);
    this.element = h(
      'div.table',
      { 'data-shape': this.record.shape },
      plates,
      stage,
      this.cover,
      this.#status,
      this.question,
      this.actions,
    );
    set(document.body, { 'data-table': true });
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
      set(document.body, { 'data-table': null });
      this.#queue = [];
      this.#tempo?.skip();
    });
  }

  /**
   * Adds a row at the foot, with a cue that the page goes on below. Its height is fixed, so the board never moves.
   * @param {HTMLElement} content
   */
  addFoot(content) {
    const more = () => this.element.nextElementSibling?.scrollIntoView();
    this.element.append(h('div.foot', content, iconButton('down', t('table.more'), more)));
  }

  /** Focuses the board, for when the element that had the focus has gone. */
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
   * Shows a scene at once, or, if it only changes details of the move being animated, after that.
   * @param {Scene} scene
   */
  show(scene) {
    const last = this.#queue.at(-1);
    if (!last) return this.#draw(scene);
    this.#queue[this.#queue.length - 1] = scene;
    if (JSON.stringify(last.position) !== JSON.stringify(scene.position)) this.catchUp();
  }

  /**
   * Animates the move that leads to a scene. It and every move before it end by the deadline, by Date.now.
   * @param {Scene} scene
   */
  play(scene, deadline = Infinity) {
    if (!this.#shown) return this.#draw(scene);
    this.#queue.push(scene);
    this.#deadline = deadline;
    if (this.#queue.length > MAX_QUEUED) this.catchUp();
    if (this.#tempo) this.#keepPace();
    else this.#run();
  }

  /** Jumps to the end of all that is being animated. */
  catchUp() {
    this.#queue.splice(0, this.#queue.length - 1).forEach((scene) => this.#announce(scene));
    this.#tempo?.skip();
  }

  /** Gives the move being animated its share of the time that is left. */
  #keepPace() {
    const now = Date.now();
    this.#tempo?.endBy(now + (this.#deadline - now) / this.#queue.length);
  }

  async #run() {
    while (this.#queue.length && this.#shown) {
      const [scene] = this.#queue;
      const tempo = (this.#tempo = new Tempo(scene.steps ?? [], this.record.beats));
      this.#keepPace();
      if (!tempo.skipped) {
        this.board.show({ position: this.#shown.position, near: scene.near, names: scene.names, last: scene.last });
        set(this.element, { 'data-animating': true });
        set(this.#status, { 'data-tone': null });
        fill(this.#headline, narrate({ game: this.game, ...scene }, scene.last ?? [], []).join(' '));
        fill(this.#detail, this.record.hasLongMoves && t('table.skip'));
        await this.board.play(scene.steps ?? [], tempo);
      }
      const done = this.#queue.shift();
      if (done) this.#draw(done);
    }
    this.#tempo = undefined;
    set(this.element, { 'data-animating': null });
  }

  /** @param {Scene} scene */
  #draw(scene) {
    this.#shown = scene;
    const { position, names, me, toMove, near = 0, legal, result } = scene;
    this.board.show(scene);
    set(this.element, { 'data-over': Boolean(result) });
    this.#plates.forEach(({ element, name, note, score }, seat) => {
      set(element, { 'data-end': seat === near ? 'near' : 'far', 'data-turn': toMove.some((mover) => mover === seat) });
      const remark = this.record.seatNote?.(position, seat, narrator({ game: this.game, names, me }));
      fill(name, names[seat]);
      fill(note, [seat === me && t('you'), remark].filter(Boolean).join(' · '));
      fill(score, h('span.visually-hidden', t('table.score')), this.record.scores(position)[seat]);
    });
    const { headline, detail } = this.#announce(scene);
    set(this.#status, { 'data-tone': result ? 'over' : legal?.flat().length ? 'go' : null });
    fill(this.#headline, headline);
    fill(this.#detail, detail);
    scene.shown?.();
  }

  /**
   * Tells a screen reader whatever is new in a scene, and gives the short form to display.
   * @param {Scene} scene
   */
  #announce(scene) {
    const { position, names, toMove, result, last = [], steps = [] } = scene;
    const players = { game: this.game, names, me: scene.me };
    const story = narrate(players, last, steps);
    const [usual, why] = result
      ? resultText(players, result, position)
      : [toMove.length ? turnText(players, toMove, position, scene.legal) : '', ''];
    const headline = scene.headline ?? usual;
    const score = names.map((name, seat) => `${name} ${this.record.scores(position)[seat]}`).join(', ');
    const said = [
      ...(scene.detail ? [scene.detail] : story),
      story.length && !scene.detail ? `${score}.` : '',
      headline,
      why,
    ]
      .join(' ')
      .trim();
    if (said !== this.#announced && !scene.chosen && this.element.isConnected) announce(said);
    this.#announced = said;
    return { headline, detail: scene.detail ?? (why || briefly(story)) };
  }
}
