import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button } from '../ui/controls.js';
import { seatMark, shorten } from '../ui/seats.js';
import { leadChart } from './lead-chart.js';

/**
 * The judgements that are worth a remark, with their usual signs.
 * @type {Record<string, string>}
 */
const SIGNS = { inaccuracy: '?!', mistake: '?', blunder: '??' };

/** The engine's view of a finished match: a button that asks for it, a card, and what it adds to each position. */
export class Review {
  /** @type {Wire.Review | undefined} */
  #review;
  /** @type {ReturnType<typeof leadChart> | undefined} */
  #chart;
  #isWorking = false;

  /**
   * @param {Wire.Match} match
   * @param {string[]} names
   * @param {(ply?: number) => void} seek Draws a position, or the present one again.
   * @param {AbortSignal} signal
   */
  constructor(match, names, seek, signal) {
    this.names = names;
    this.seek = seek;
    this.hasLoser = match.result?.winner != null;
    const ask = async () => {
      if (!this.#review) await this.#fetch(match.id, signal);
      this.#reveal();
    };
    this.start = button(t('review.ask'), ask, { kind: 'primary', icon: 'eye' });
    this.element = h('section.card.stack.tight', { hidden: true });
  }

  /** @type {(id: string, signal: AbortSignal) => Promise<void>} */
  async #fetch(id, signal) {
    this.#isWorking = true;
    this.seek();
    try {
      this.#show(await api('GET', `/matches/${id}/review`, { signal }));
    } finally {
      this.#isWorking = false;
      if (!signal.aborted) this.seek();
    }
  }

  /** The review's result, in a sentence. */
  get #verdict() {
    const lost = this.#review?.losing_move;
    if (!this.#review || lost == null) return t(this.hasLoser ? 'review.noLoss' : 'review.noLoser');
    const { seat, move, best_move: best } = this.#review.moves[lost];
    return t('review.lost', { name: shorten(this.names[seat]), number: lost + 1, move, best });
  }

  /** The position under which the verdict is shown: before the move that lost, or else the last. */
  get #verdictPly() {
    return this.#review?.losing_move ?? this.#review?.moves.length;
  }

  /** @param {Wire.Review} review */
  #show(review) {
    this.#review = review;
    const { values, moves, losing_move: lost } = review;
    const [first, second] = this.names;
    this.#chart = leadChart(
      values.map(({ score }) => 2 * score - 1),
      t('review.chart', { first, second }),
      this.seek,
    );
    const tally = (/** @type {string} */ name, /** @type {number} */ seat) => {
      const count = (/** @type {string} */ judgement) =>
        moves.filter((made) => made.seat === seat && made.judgement === judgement).length;
      return h(
        'p.tally',
        seatMark(seat),
        h('span.visually-hidden', name),
        Object.keys(SIGNS)
          .map((judgement) => t(`review.count.${judgement}`, { count: count(judgement) }))
          .join(' · '),
      );
    };
    this.element.hidden = false;
    fill(
      this.element,
      h('h2', t('review.title')),
      lost != null && button(t('review.show'), () => this.#reveal(), { icon: 'eye' }),
      this.#chart.element,
      this.names.map(tally),
      h('small', t(values.every(({ exact }) => exact) ? 'review.exact' : 'review.estimated')),
    );
  }

  /** Goes to the verdict and scrolls up, since on a phone the board may be off the screen. */
  #reveal() {
    this.seek(this.#verdictPly);
    scrollTo(0, 0);
  }

  /** A sign for each poor move, for the list of moves. */
  get remarks() {
    return this.#review?.moves.map(({ judgement }) =>
      SIGNS[judgement] ? { text: SIGNS[judgement], label: ` ${t(`review.${judgement}`)}`, tone: judgement } : undefined,
    );
  }

  /**
   * What the table adds at a position: the verdict or a remark, and marks on a poor move and the better one.
   * @param {number} ply
   */
  pointAt(ply) {
    if (this.#isWorking) return { detail: t('review.working') };
    this.#chart?.point(ply);
    const made = this.#review?.moves[ply];
    const verdict = ply === this.#verdictPly ? { detail: this.#verdict } : {};
    if (!made || !SIGNS[made.judgement]) return verdict;
    const { seat, move, best_move: best, judgement } = made;
    return {
      marks: [
        { seat, move, text: SIGNS[judgement], tone: judgement },
        { seat, move: best, text: t('review.better'), tone: 'best' },
      ],
      detail: t('review.played', { name: shorten(this.names[seat]), move, best, judgement: t(`review.${judgement}`) }),
      ...verdict,
    };
  }
}
