// The engine's values in words. These need analysis/strings.
import { t } from '../lib/i18n.js';

/** An expected score within this of a half is called even. */
const EVEN_WITHIN = 0.05;

/** @param {number} number */
const signed = (number) => (number > 0 ? `+${number}` : number < 0 ? `−${-number}` : '0');

/** A score is proved with no outcome where a secret choice leaves the result to chance. @param {Wire.Valuation} value */
const chances = ({ exact, score }) => `${exact ? '' : '≈ '}${Math.round(score * 100)}%`;

/**
 * A value in a few characters. "≈" marks an estimate.
 * @param {Wire.Valuation} value
 */
export function shortValue(value) {
  const { outcome, exact, margin } = value;
  if (margin != null) return (exact ? '' : '≈ ') + signed(margin);
  return outcome ? t(`value.${outcome}`) : chances(value);
}

/**
 * A move's value for the seat that makes it.
 * @param {Wire.Valuation} value
 */
export function moveValue(value) {
  const { outcome, exact, margin, to_capture } = value;
  return [
    outcome ? t(`value.${outcome}`) : chances(value),
    margin != null && (exact ? '' : '≈ ') + signed(margin),
    to_capture && t('value.toCapture', { count: to_capture }),
  ]
    .filter(Boolean)
    .join(' · ');
}

/**
 * A position's value, which is for seat 0, as a sentence.
 * @type {(value: Wire.Valuation, names: string[]) => string}
 */
export function verdict({ outcome, exact, margin, score }, names) {
  if (outcome === 'draw') return t('verdict.draw');
  if (outcome) {
    const name = names[outcome === 'win' ? 0 : 1];
    return exact && margin ? t('verdict.winsBy', { name, count: Math.abs(margin) }) : t('verdict.wins', { name });
  }
  if (exact) return t('verdict.chances', { name: names[0], chance: Math.round(score * 100) });
  if (Math.abs(score - 0.5) < EVEN_WITHIN) return t('verdict.even');
  const name = names[score > 0.5 ? 0 : 1];
  return margin ? t('verdict.aheadBy', { name, count: Math.abs(margin) }) : t('verdict.ahead', { name });
}
