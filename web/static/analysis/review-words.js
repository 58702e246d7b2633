// A review in words. What is not proved has words of its own. These need analysis/strings/review.
import { moveName } from '../games/index.js';
import { hasString, t } from '../lib/i18n.js';

/** The judgements that are worth a remark, from the mildest, with their usual signs. */
const SIGNS = new Map([
  ['inaccuracy', '?!'],
  ['mistake', '?'],
  ['blunder', '??'],
]);
export const FAULTS = [...SIGNS.keys()];

/** @typedef {{ judgement: string, proved: boolean }} Fault */

/** @type {(key: string, proved: boolean, values?: Record<string, string | number>) => string} */
export const claim = (key, proved, values) => t(proved ? key : `${key}.estimated`, values);

/** A move inside a sentence. @param {Wire.Move} move */
export const inSentence = (move) => (hasString(`review.move.${move}`) ? t(`review.move.${move}`) : moveName(move));

/**
 * The worse of what a move did to the result and to the seeds, if that is worth a remark.
 * @type {(made: Wire.ReviewedMove) => Fault | undefined}
 */
export function faultOf(made) {
  const weight = (/** @type {Fault} */ { judgement, proved }) => 2 * FAULTS.indexOf(judgement) + Number(proved);
  const worse = made.seeds && weight(made.seeds) > weight(made) ? made.seeds : made;
  return SIGNS.has(worse.judgement) ? { judgement: worse.judgement, proved: worse.proved } : undefined;
}

/**
 * How a move that had a better one is marked.
 * @type {(made: Wire.ReviewedMove) => import('../table/move-list.js').Remark}
 */
export function remarkOn(made) {
  const fault = faultOf(made);
  const proved = Boolean((fault ?? made.better)?.proved);
  return {
    text: (proved ? '' : '≈') + (SIGNS.get(fault?.judgement ?? '') ?? '*'),
    label: ` ${claim(`review.${fault?.judgement ?? 'slip'}`, proved)}`,
    tone: fault?.judgement ?? 'plain',
  };
}

/** @type {(made: Wire.ReviewedMove, at: number) => string} */
export const moveHeading = (made, at) => t('review.heading', { number: at + 1, fault: remarkOn(made).label.trim() });

/** @param {Wire.Valuation} value */
const percent = ({ score }) => Math.round(100 * score);

/**
 * The way in which the better move is better.
 * @type {(made: Wire.ReviewedMove, better: Wire.BetterMove) => string}
 */
export function gainText({ value: played, against }, { value, gain, proved }) {
  const margin = value.margin ?? 0;
  const marginPlayed = played.margin ?? 0;
  const steps = { count: Math.abs((value.to_capture ?? 0) - (played.to_capture ?? 0)) };
  switch (gain) {
    case 'reply': {
      const values = { theirs: inSentence(against ?? ''), chance: percent(value) };
      return proved && value.outcome
        ? t(`review.reply.${value.outcome}`, values)
        : claim('review.reply', proved, values);
    }
    case 'seeds': {
      const side = value.score < 0.5 ? 'loss' : 'win';
      return proved
        ? t(`review.seeds.${side}`, { better: Math.abs(margin), played: Math.abs(marginPlayed) })
        : t(`review.seeds.${side}.estimated`, { count: margin - marginPlayed });
    }
    case 'longer_defence':
      return t('review.longerDefence', steps);
    case 'quicker_capture':
      return t('review.quickerCapture', steps);
    default:
      if (!proved || !value.outcome)
        return claim('review.chances', proved, { better: percent(value), played: percent(played) });
      return value.exact && margin ? t('review.winsBy', { count: margin }) : t(`review.gives.${value.outcome}`);
  }
}

/**
 * What was better, and in what way.
 * @param {Wire.ReviewedMove} made
 */
export function betterText(made) {
  const { better } = made;
  if (!better) return '';
  return `${claim('review.betterWas', better.proved, { best: inSentence(better.move) })} ${gainText(made, better)}`;
}

/**
 * Why the game was lost.
 * @type {(review: Wire.Review, defeat: Wire.Defeat, name: string) => string}
 */
export function causeText({ moves, losing_move: lost }, { cause, proved }, name) {
  const values = lost == null ? { name } : { name, number: lost + 1, move: inSentence(moves[lost].move) };
  return claim(`review.cause.${cause}`, proved, /** @type {Record<string, string | number>} */ (values));
}

/**
 * What the loser can try. It says which move it is about, unless the cause has.
 * @type {(review: Wire.Review, defeat: Wire.Defeat, name: string) => string}
 */
export function adviceText({ moves }, { cause, advice: { kind, ply, move, proved } }, name) {
  if (kind === 'nothing_better') return claim('review.nothingBetter', proved, { name });
  if (kind === 'play_on')
    return move ? claim('review.playOnWith', proved, { name, move: inSentence(move) }) : t('review.playOn', { name });
  const made = moves[ply];
  if (cause === 'move') return betterText(made);
  return `${t('review.playedAt', { name, number: ply + 1, move: inSentence(made.move) })} ${betterText(made)}`;
}
