import { ApiError, api } from '../lib/api.js';
import { fill, h, refill, set } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button } from '../ui/controls.js';
import { shorten } from '../ui/seats.js';
import { leadChart } from './lead-chart.js';
import { analysisLink } from './links.js';
import { Practice } from './practice.js';
import { reviewCard } from './review-card.js';
import {
  adviceText,
  betterText,
  causeText,
  claim,
  faultOf,
  inSentence,
  moveHeading,
  remarkOn,
} from './review-words.js';
import { tableBuildNotice } from './table-build.js';

/** Short, since the page shows the progress of tables that take longer. */
const WAIT_FOR_TABLES_MS = 2000;
const ASK_AGAIN_MS = 1000;
const ASK_AFTER_FAILURE_MS = 10_000;

/** The engine's view of a finished match: a button that asks for it, a card, and what it adds to each position. */
export class Review {
  /** @type {Wire.Review | undefined} */
  #review;
  /** @type {ReturnType<typeof leadChart> | undefined} */
  #chart;
  /** @type {Practice | undefined} */
  #practice;
  /** @type {import('./practice.js').Replay} */
  #replay;
  #isWorking = false;
  #ply = 0;
  #timer = 0;
  #notice = h('div.slot');
  #findings = h('div.stack.tight');
  element = h('section.card.stack.tight', { hidden: true }, h('h2', t('review.title')), this.#notice, this.#findings);
  #askButton = button(t('review.ask'), () => this.#open(), { kind: 'primary', icon: 'eye' });
  /** For the table's buttons. It asks for the review, and then offers to learn from it. */
  action = h('div.slot', this.#askButton);

  /** @param {import('./practice.js').Replay} replay */
  constructor(replay) {
    this.#replay = replay;
    replay.signal.addEventListener('abort', () => clearTimeout(this.#timer));
  }

  /** As if the reader had pressed the button. */
  ask() {
    this.#askButton.click();
  }

  async #open() {
    const { seek, signal } = this.#replay;
    if (!this.#review) {
      this.#isWorking = true;
      seek();
      try {
        await this.#fetch();
      } finally {
        this.#isWorking = false;
        if (!signal.aborted) seek();
      }
    }
    this.#reveal();
  }

  async #fetch() {
    const { match, signal } = this.#replay;
    /** @type {Wire.Review} */
    const review = await api('GET', `/matches/${match.id}/review`, { query: { wait_ms: WAIT_FOR_TABLES_MS }, signal });
    this.#show(review);
    if (review.improving) this.#followUpIn(ASK_AGAIN_MS);
  }

  /** Asks for the fuller review that is on its way. @param {number} delay */
  #followUpIn(delay) {
    const followUp = async () => {
      const before = JSON.stringify(this.#review?.moves);
      const verdictPly = this.#verdictPly;
      await this.#fetch();
      if (this.#practice || JSON.stringify(this.#review?.moves) === before) return;
      this.#replay.seek(this.#ply === verdictPly ? this.#verdictPly : undefined);
    };
    const fail = (/** @type {unknown} */ error) => {
      if (error instanceof ApiError && error.mayPassLater) this.#followUpIn(ASK_AFTER_FAILURE_MS);
      else fill(this.#notice);
    };
    if (!this.#replay.signal.aborted) this.#timer = setTimeout(() => followUp().catch(fail), delay);
  }

  /** @param {Wire.Review} review */
  #show(review) {
    this.#review = review;
    const { values, moves, tables_coming: build, improving } = review;
    const { match, names, table, seek } = this.#replay;
    set(table.element, { 'data-reviewed': true });
    this.element.hidden = Boolean(this.#practice);
    fill(this.#notice, build ? tableBuildNotice(build) : improving && h('p.muted', t('review.improving')));
    const learner = this.#learner;
    refill(this.#findings, [values, moves], () => {
      const isProved = values.every(({ outcome, exact }) => outcome || exact);
      const label = claim('review.chart', isProved, { first: names[0], second: names[1] });
      const leads = values.map(({ score }) => 2 * score - 1);
      this.#chart = leadChart(leads, label, seek);
      return reviewCard(review, {
        names,
        marked: (seat) => this.#marked(seat),
        chart: this.#chart.element,
        showAdvice: () => this.#reveal(),
        showMove: (at) => this.showMove(at),
        playOnLink: analysisLink(match, moves.length),
        learnButton: (seat) =>
          seat !== learner &&
          this.#marked(seat).length > 0 &&
          button(t('practice.theirs', { name: shorten(names[seat]) }), () => this.#practise(seat)),
      });
    });
    this.#offerPractice(learner);
  }

  /** @param {Wire.Seat | undefined} seat */
  #offerPractice(seat) {
    const hadFocus = this.action.contains(document.activeElement);
    refill(this.action, { seat }, () => {
      if (seat === undefined) return this.#askButton;
      const label = t(seat === this.#replay.me ? 'practice.mine' : 'practice.any');
      return button(label, () => this.#practise(seat), { kind: 'primary', icon: 'undo' });
    });
    if (hadFocus) this.#focusAction();
  }

  #focusAction() {
    this.action.querySelector('button')?.focus({ preventScroll: true });
  }

  /** Whose mistakes the table's button is for: the reader's, or else the loser's. */
  get #learner() {
    const seat = this.#replay.me ?? this.#review?.defeat?.seat;
    return seat !== undefined && this.#marked(seat).length ? seat : undefined;
  }

  /** Whether a move is worth a remark. A move that came with the room is nobody's. @param {number} at */
  isMarked(at) {
    const made = this.#review?.moves[at];
    if (!made?.better || at < (this.#replay.match.given_moves ?? 0)) return false;
    return Boolean(faultOf(made) || this.#review?.costliest.includes(at));
  }

  /** @param {Wire.Seat} seat */
  #marked(seat) {
    return (this.#review?.moves ?? []).flatMap((made, at) => (made.seat === seat && this.isMarked(at) ? at : []));
  }

  /** The position under which the verdict is shown: the one that the advice is about, or else the last. */
  get #verdictPly() {
    const advice = this.#review?.defeat?.advice;
    return advice?.kind === 'better_move' ? advice.ply : this.#review?.moves.length;
  }

  /** Goes to the verdict and scrolls up, since on a phone the board may be off the screen. */
  #reveal() {
    const ply = this.#verdictPly ?? 0;
    this.#replay.seek(ply, { current: this.isMarked(ply) ? ply + 1 : ply });
    scrollTo(0, 0);
  }

  /** Shows the position before a marked move, with what was better. @param {number} at */
  showMove(at) {
    this.#endPractice();
    this.#replay.seek(at, { current: at + 1, animate: false });
    this.#replay.table.element.scrollIntoView({ block: 'nearest' });
  }

  /** @param {Wire.Seat} seat */
  #practise(seat) {
    const tasks = this.#marked(seat).flatMap((at) => {
      const made = this.#review?.moves[at];
      return made?.better ? { at, made, better: made.better } : [];
    });
    const leave = () => {
      this.#endPractice();
      this.#reveal();
      this.#focusAction();
    };
    this.#practice = new Practice(this.#replay, tasks, leave);
    // The card would give the answers away.
    this.element.hidden = true;
    this.#practice.ask();
    scrollTo(0, 0);
  }

  #endPractice() {
    this.#practice?.end();
    this.#practice = undefined;
    this.element.hidden = !this.#review;
  }

  /** A move that the reader made on the board. @param {Wire.SeatMove} made */
  attempt({ move }) {
    this.#practice?.attempt(move);
  }

  /** A sign for each marked move, for the list of moves. */
  get remarks() {
    return this.#review?.moves.map((made, at) => (this.isMarked(at) ? remarkOn(made) : undefined));
  }

  /**
   * What the table adds at a position: a task, the verdict or a remark. Going elsewhere ends the practice.
   * @type {(ply: number) => Partial<import('../table/table.js').Scene>}
   */
  pointAt(ply) {
    this.#ply = ply;
    if (this.#isWorking) return { detail: t('review.working') };
    this.#chart?.point(ply);
    if (this.#practice?.ply === ply) return this.#practice.scene;
    this.#endPractice();
    const review = this.#review;
    if (!review) return {};
    const remark = this.isMarked(ply) ? this.#remark(review.moves[ply], ply) : {};
    return ply === this.#verdictPly ? { ...remark, ...this.#verdict(review) } : remark;
  }

  /** @type {(made: Wire.ReviewedMove, at: number) => Partial<import('../table/table.js').Scene>} */
  #remark(made, at) {
    const { seat, move, better } = made;
    const { text, tone } = remarkOn(made);
    const name = shorten(this.#replay.names[seat]);
    return {
      headline: moveHeading(made, at),
      detail: `${t('review.playedBy', { name, move: inSentence(move) })} ${betterText(made)}`,
      marks: [{ seat, move, text, tone }, ...(better ? [betterMark(seat, better.move, better.proved)] : [])],
    };
  }

  /** @type {(review: Wire.Review) => Partial<import('../table/table.js').Scene>} */
  #verdict(review) {
    const { defeat } = review;
    if (!defeat) return { detail: t('review.noLoser') };
    const { seat, cause, proved, advice } = defeat;
    const name = shorten(this.#replay.names[seat]);
    const detail = adviceText(review, defeat, name);
    if (cause === 'move') return { detail: `${causeText(review, defeat, name)} ${detail}` };
    const words = { headline: claim(`review.headline.${cause}`, proved), detail };
    if (advice.kind !== 'play_on' || !advice.move) return words;
    return { ...words, marks: [{ seat, move: advice.move, text: advice.proved ? '★' : '≈★', tone: 'best' }] };
  }
}

/** @type {(seat: Wire.Seat, move: Wire.Move, proved: boolean) => import('../games/types.d.ts').Mark} */
const betterMark = (seat, move, proved) => ({ seat, move, text: claim('review.better', proved), tone: 'best' });
