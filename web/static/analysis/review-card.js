import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button } from '../ui/controls.js';
import { SEATS, seatMark, shorten } from '../ui/seats.js';
import { FAULTS, adviceText, betterText, causeText, claim, faultOf, inSentence, moveHeading } from './review-words.js';

/**
 * @typedef {object} CardParts
 * @property {string[]} names
 * @property {(seat: Wire.Seat) => number[]} marked The indexes of a seat's marked moves.
 * @property {HTMLElement} chart
 * @property {() => void} showAdvice
 * @property {(at: number) => void} showMove
 * @property {string} playOnLink
 * @property {(seat: Wire.Seat) => import('../lib/dom.js').Child} learnButton
 */

/**
 * Why the game was lost, its course, and each seat's costliest moves.
 * @type {(review: Wire.Review, parts: CardParts) => import('../lib/dom.js').Child}
 */
export function reviewCard(review, parts) {
  const { values, moves } = review;
  const isExact = values.every(({ exact }) => exact) && moves.every(({ proved, seeds }) => seeds?.proved ?? proved);
  return [
    summary(review, parts),
    parts.chart,
    SEATS.map((seat) => seatPart(review, seat, parts)),
    h('small', t(isExact ? 'review.exact' : 'review.someEstimated')),
  ];
}

/** @type {(review: Wire.Review, parts: CardParts) => import('../lib/dom.js').Child} */
function summary(review, { names, showAdvice, playOnLink }) {
  const { defeat } = review;
  if (!defeat) return h('p', t('review.noLoser'));
  const name = shorten(names[defeat.seat]);
  const { kind } = defeat.advice;
  return [
    h('p', h('b', causeText(review, defeat, name)), ' ', adviceText(review, defeat, name)),
    kind === 'better_move' && button(t('review.show'), showAdvice, { icon: 'eye' }),
    kind === 'play_on' && h('a.button', { href: playOnLink }, t('review.try')),
  ];
}

/** @type {(review: Wire.Review, seat: Wire.Seat, parts: CardParts) => HTMLElement} */
function seatPart({ moves, costliest }, seat, { names, marked, showMove, learnButton }) {
  const faults = marked(seat).flatMap((at) => faultOf(moves[at]) ?? []);
  const count = (/** @type {string} */ kind) =>
    t(`review.count.${kind}`, { count: faults.filter(({ judgement }) => judgement === kind).length });
  // A move that is not marked may still be a fault, unless it is proved not to be.
  const proved = moves.every((made) => made.seat !== seat || (made.proved && made.seeds?.proved !== false));
  const row = (/** @type {number} */ at) =>
    h(
      'li',
      h(
        'button.costly',
        { type: 'button', onclick: () => showMove(at) },
        h('b', moveHeading(moves[at], at)),
        ' ',
        h('span', t('review.played', { move: inSentence(moves[at].move) }), ' ', betterText(moves[at])),
      ),
    );
  const rows = costliest.filter((at) => moves[at].seat === seat).map(row);
  return h(
    'div.stack.tight',
    h('h3.tally', seatMark(seat), h('bdi', names[seat])),
    h('small', claim('review.tally', proved, { counts: FAULTS.map(count).join(' · ') })),
    rows.length > 0 && h('ul.list.costliest', { 'aria-label': t('review.costliest') }, rows),
    learnButton(seat),
  );
}
