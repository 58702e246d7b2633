import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button } from '../ui/controls.js';
import { seatMark } from '../ui/seats.js';
import { leadChart } from './lead-chart.js';

/**
 * The judgements that are worth a remark, with their usual signs.
 * @type {Record<string, string>}
 */
const SIGNS = { inaccuracy: '?!', mistake: '?', blunder: '??' };

/** The engine's view of a finished match: a card that asks for it, and what it adds to each position. */
export class Review {
  /** @type {Wire.Review | undefined} */
  #review;
  /** @type {ReturnType<typeof leadChart> | undefined} */
  #chart;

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
    const progress = h('small', { role: 'status' });
    const ask = async () => {
      progress.textContent = t('review.working');
      this.#show(await api('GET', `/matches/${match.id}/review`, { signal }).finally(() => progress.replaceChildren()));
    };
    this.start = button(t('review.ask'), ask, { kind: 'primary' });
    this.element = h('section.card.stack.tight', this.start, progress);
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
    const summary =
      lost == null
        ? h('p', t(this.hasLoser ? 'review.noLoss' : 'review.noLoser'))
        : [
            h(
              'p',
              t('review.lost', {
                name: this.names[moves[lost].seat],
                number: lost + 1,
                move: moves[lost].move,
                best: moves[lost].best_move,
              }),
            ),
            button(t('review.show'), () => this.#reveal(lost), { icon: 'eye' }),
          ];
    const hadFocus = this.element.contains(document.activeElement);
    const heading = h('h2', { tabindex: -1 }, t('review.title'));
    fill(
      this.element,
      heading,
      summary,
      this.#chart.element,
      this.names.map(tally),
      h('small', t(values.every(({ exact }) => exact) ? 'review.exact' : 'review.estimated')),
    );
    if (hadFocus) heading.focus({ preventScroll: true });
    this.seek(lost ?? undefined);
  }

  /**
   * Goes to a position and scrolls up, since on a phone the board is off the screen.
   * @param {number} ply
   */
  #reveal(ply) {
    this.seek(ply);
    scrollTo(0, 0);
  }

  /** A sign for each poor move, for the list of moves. */
  get remarks() {
    return this.#review?.moves.map(({ judgement }) =>
      SIGNS[judgement] ? { text: SIGNS[judgement], label: ` ${t(`review.${judgement}`)}`, tone: judgement } : undefined,
    );
  }

  /**
   * If the move from this position was poor, that move and the better one.
   * @param {number} ply
   */
  pointAt(ply) {
    this.#chart?.point(ply);
    const made = this.#review?.moves[ply];
    if (!made || !SIGNS[made.judgement]) return {};
    const { seat, move, best_move: best, judgement } = made;
    return {
      marks: [
        { seat, move, text: SIGNS[judgement], tone: judgement },
        { seat, move: best, text: t('review.better'), tone: 'best' },
      ],
      detail: t('review.played', { name: this.names[seat], move, best, judgement: t(`review.${judgement}`) }),
    };
  }
}
