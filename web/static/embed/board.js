import { stepper } from '../analysis/stepper.js';
import { gameName } from '../games/index.js';
import { fill, h, set } from '../lib/dom.js';
import { t, translateGivenName } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { siteName } from '../lib/site-name.js';
import { formatClock } from '../rooms/clocks.js';
import { lastMoves } from '../table/move-list.js';
import { createTable } from '../table/table.js';
import { SEATS, tellApart } from '../ui/seats.js';
import { askedPly, id, near } from './options.js';
import { readReplay } from './replay.js';

export const strings = ['table/strings', 'rooms/strings', 'analysis/strings'];
export const styles = ['games/board.css', 'table/table.css'];

const TICK_MS = 100;

/** @typedef {(problem: Wire.Problem) => void} OnRefusal */

/** @type {(parent: HTMLElement, game: Wire.GameKind, onRefusal: OnRefusal) => Promise<EmbeddedBoard>} */
export async function mountBoard(parent, game, onRefusal) {
  const life = new AbortController();
  const table = await createTable(game, { signal: life.signal });
  fill(parent, table.element);
  return new EmbeddedBoard(table, life, onRefusal);
}

/** Follows a game while it is played, and then steps through it. */
export class EmbeddedBoard {
  /** @type {Wire.EmbeddedBoard | undefined} */
  #latest;
  /** @type {string[]} */
  #names = [];
  /** When the latest board came, and when the socket was lost after that, by Date.now. */
  #receivedAt = 0;
  #lostAt = Infinity;
  #clocks = SEATS.map(() => h('span.clock', { role: 'timer', hidden: true }));
  #link = h('a', { target: '_blank', rel: 'noopener' }, t('embed.open'));

  /**
   * @param {import('../table/table.js').Table} table
   * @param {AbortController} life
   * @param {OnRefusal} onRefusal
   */
  constructor(table, life, onRefusal) {
    this.table = table;
    this.life = life;
    this.onRefusal = onRefusal;
    SEATS.forEach((seat) => fill(table.extras(seat), this.#clocks[seat]));
    set(this.#link, { href: href(`/r/${id}`), title: t('embed.open.where', { site: siteName() }) });
    const timer = setInterval(() => document.hidden || this.#tick(), TICK_MS);
    this.stopTicking = () => clearInterval(timer);
  }

  remove() {
    this.stopTicking();
    this.life.abort();
  }

  /** @param {Wire.EmbeddedBoard} board */
  follow(board) {
    const before = this.#latest;
    this.#latest = board;
    this.#receivedAt = Date.now();
    this.#lostAt = Infinity;
    this.#setNames(board.names);
    const isNextMove = before && board.turn === before.turn + 1 && board.ply > before.ply;
    if (isNextMove) this.table.play(this.#scene(board));
    else this.table.show(this.#scene(board));
    this.#tick();
    if (board.result || !board.clocks_ms) this.stopTicking();
    if (!board.result) return;
    // Whoever has watched the game end stays at its end.
    const from = before || Number.isNaN(askedPly) ? board.ply : Math.max(0, Math.min(askedPly, board.ply));
    readReplay().then(
      (replay) => this.#offerReplay(board, replay, from),
      (error) => this.onRefusal(error.problem),
    );
  }

  /** @param {(string | null)[]} names */
  rename(names) {
    this.#setNames(names);
    if (this.#latest) this.table.show(this.#scene(this.#latest));
  }

  /** Until the next board comes, nobody knows whose clock runs. */
  stopClocks() {
    this.#lostAt = Math.min(this.#lostAt, Date.now());
  }

  /** @param {(string | null)[]} names */
  #setNames(names) {
    this.#names = tellApart(names.map((name, seat) => (name === null ? t(`seat.${seat}`) : translateGivenName(name))));
    document.title = `${this.#names.join(' – ')} · ${gameName(this.table.game)}`;
    // The full page would show the names that are withheld here.
    const isLinked = !names.includes(null);
    if (isLinked !== this.#link.isConnected) fill(this.table.actions, isLinked && this.#link);
  }

  /**
   * @param {Pick<Wire.EmbeddedBoard, 'position' | 'to_move' | 'last' | 'steps' | 'result'>} board
   * @returns {import('../table/table.js').Scene}
   */
  #scene({ position, to_move, last, steps, result }) {
    return { position, toMove: to_move, last, steps, result, names: this.#names, near };
  }

  #tick() {
    const { clocks_ms, allowance_ms, result } = this.#latest ?? {};
    this.#clocks.forEach((clock, seat) => {
      set(clock, { hidden: !clocks_ms || Boolean(result) });
      if (!clocks_ms) return;
      const allowance = allowance_ms?.[seat] ?? Infinity;
      const spent = Math.max(0, Math.min(Date.now(), this.#lostAt) - this.#receivedAt - allowance);
      const text = formatClock(Math.max(0, clocks_ms[seat] - spent));
      if (clock.textContent !== text) clock.textContent = text;
      set(clock, { 'data-running': allowance !== Infinity && this.#lostAt === Infinity });
    });
  }

  /** @type {(final: Wire.EmbeddedBoard, replay: Awaited<ReturnType<typeof readReplay>>, from: number) => void} */
  #offerReplay(final, { moves, positions }, from) {
    const end = positions.length - 1;
    let ply = end;
    const point = () => {
      steps.show(ply, end);
      set(this.#link, { href: href(`/m/${id}`, { ply: ply < end ? ply : null }) });
    };
    const seek = (/** @type {number} */ to) => {
      const standing = positions[to];
      const scene = this.#scene(to === end ? final : { ...standing, last: lastMoves(final.game, moves, standing) });
      this.table.catchUp();
      if (to === ply + 1) this.table.play(scene);
      else this.table.show(scene);
      ply = to;
      point();
    };
    const steps = stepper(seek, this.life.signal);
    this.table.element.append(steps.element);
    if (from < end) seek(from);
    else point();
  }
}
