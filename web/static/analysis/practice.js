import { api } from '../lib/api.js';
import { fill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { lastMoves } from '../table/move-list.js';
import { button } from '../ui/controls.js';
import { showError } from '../ui/notices.js';
import { SEATS } from '../ui/seats.js';
import { playSound } from '../ui/sound.js';
import { betterText, claim, gainText, inSentence } from './review-words.js';

/**
 * The page that replays a match.
 * @typedef {object} Replay
 * @property {Wire.Match} match
 * @property {Wire.Standing[]} positions
 * @property {string[]} names
 * @property {Wire.Seat | undefined} me
 * @property {import('../table/table.js').Table} table
 * @property {(ply?: number, how?: { current?: number, animate?: boolean }) => void} seek Draws a position, or the
 *   present one again. `current` is the number of the move that the list points at.
 * @property {AbortSignal} signal
 */

/** @typedef {{ at: number, made: Wire.ReviewedMove, better: Wire.BetterMove }} Task */

/** "Learn from your mistakes": the reader looks for a better move in place of each marked one. */
export class Practice {
  #index = 0;
  #foundAlone = 0;
  #hadHelp = false;
  #isAnswered = false;
  #isOver = false;
  /**
   * What it adds to the position of the task.
   * @type {Partial<import('../table/table.js').Scene>}
   */
  scene = {};

  /** @type {Replay} */
  #replay;
  /** @type {Task[]} */
  #tasks;
  /** @type {Node[]} */
  #usualActions;
  /** @type {() => void} */
  #leave;

  /**
   * @param {Replay} replay
   * @param {Task[]} tasks
   * @param {() => void} leave Called when the reader has had enough.
   */
  constructor(replay, tasks, leave) {
    this.#replay = replay;
    this.#tasks = tasks;
    this.#leave = leave;
    this.#usualActions = [...replay.table.actions.childNodes];
  }

  get ply() {
    return this.#tasks[this.#index].at;
  }

  /** Shows the task. */
  ask() {
    const { table } = this.#replay;
    this.#hadHelp = false;
    this.#isAnswered = false;
    const help = button(t('practice.help'), () => this.#help(), { icon: 'eye' });
    fill(table.actions, help, this.#stopButton());
    this.#show(this.#question());
    table.focus();
  }

  /** Gives the table its usual buttons back. */
  end() {
    this.#isOver = true;
    fill(this.#replay.table.actions, this.#usualActions);
  }

  /** @param {Wire.Move} move */
  attempt(move) {
    if (this.#isAnswered) return;
    const { made, better } = this.#tasks[this.#index];
    const equal = better.as_good.find((other) => other.move === move);
    if (move === better.move || equal) return void this.#accept(move, equal).catch(showError);
    this.#hadHelp = true;
    this.#show({
      ...this.#question(),
      headline: t('practice.again'),
      detail: t(move === made.move ? 'practice.same' : 'practice.wrong', { move: inSentence(move) }),
      marks: [{ seat: made.seat, move, text: '✕', tone: 'loss' }],
    });
  }

  /** @returns {Practice['scene']} */
  #question() {
    const { at, made } = this.#tasks[this.#index];
    const { names, positions } = this.#replay;
    const values = { name: names[made.seat], number: at + 1, move: inSentence(made.move) };
    const theirs = made.against ? ` ${t('practice.against', { theirs: inSentence(made.against) })}` : '';
    return {
      legal: SEATS.map((seat) => (seat === made.seat ? positions[at].legal[seat] : [])),
      toMove: [made.seat],
      headline: t('practice.find', { number: this.#index + 1, count: this.#tasks.length }),
      detail: t('review.playedAt', values) + theirs,
      marks: [{ seat: made.seat, move: made.move, text: t('practice.played'), tone: 'plain' }],
    };
  }

  #help() {
    const { made, better } = this.#tasks[this.#index];
    this.#hadHelp = true;
    this.#show({
      ...this.#question(),
      detail: betterText(made),
      marks: [{ seat: made.seat, move: better.move, text: '★', tone: 'best' }],
    });
    this.#replay.table.focus();
  }

  /**
   * Plays a right answer on the board.
   * @param {Wire.Move} move
   * @param {Wire.EqualMove} [equal] Given if it is not the engine's own choice.
   */
  async #accept(move, equal) {
    const { made, better } = this.#tasks[this.#index];
    const { match, table } = this.#replay;
    const moves = this.#lineWith(move);
    this.#isAnswered = true;
    const standing = await this.#standingAfter(moves).catch((error) => {
      this.#isAnswered = false;
      throw error;
    });
    if (this.#isOver) return;
    if (!this.#hadHelp) this.#foundAlone++;
    const isLast = this.#index === this.#tasks.length - 1;
    const why = equal
      ? claim('practice.asGood', equal.proved, { move: inSentence(move), best: inSentence(better.move) })
      : gainText(made, better);
    const total = t('practice.total', { found: this.#foundAlone, count: this.#tasks.length });
    const scene = {
      ...standing,
      legal: undefined,
      toMove: [],
      result: null,
      last: lastMoves(match.game, moves, standing),
      headline: claim('practice.right', (equal ?? better).proved),
      detail: isLast ? `${why} ${total}` : why,
    };
    const onward = isLast
      ? button(t('practice.done'), this.#leave, { kind: 'primary', icon: 'check' })
      : button(t('practice.next'), () => this.#next(), { kind: 'primary', icon: 'next' });
    fill(table.actions, onward, !isLast && this.#stopButton());
    this.#show(scene, true);
    if (isLast) playSound('end');
    onward.focus({ preventScroll: true });
  }

  /**
   * The match with another move in the task's place, and with the opponent's simultaneous choice.
   * @type {(move: Wire.Move) => Wire.SeatMove[]}
   */
  #lineWith(move) {
    const { at, made } = this.#tasks[this.#index];
    const { match, positions } = this.#replay;
    const choseFirst = made.against && positions[at].to_move.length > 1;
    return [...match.moves.slice(0, at), { seat: made.seat, move }, ...(choseFirst ? [match.moves[at + 1]] : [])];
  }

  /** @type {(moves: Wire.SeatMove[]) => Promise<Wire.Standing>} */
  #standingAfter(moves) {
    const { match, signal } = this.#replay;
    const body = { game: match.game, rules: match.rules, start: match.start, moves };
    return api('POST', '/positions', { body, repeatable: true, signal });
  }

  #next() {
    this.#index++;
    this.ask();
  }

  #stopButton() {
    return button(t('practice.stop'), this.#leave, { icon: 'close' });
  }

  /** @type {(scene: Practice['scene'], animate?: boolean) => void} */
  #show(scene, animate = false) {
    this.scene = scene;
    this.#replay.seek(this.ply, { animate });
  }
}
