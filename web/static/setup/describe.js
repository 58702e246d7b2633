// Setups in plain words. These need the `games` strings.
import { hasString, t } from '../lib/i18n.js';

const RULES_OF_THE_START = ['seeds', 'opening', 'setup'];

/** @param {Wire.Clock | null | undefined} clock */
export function describeClock(clock) {
  if (!clock) return t('clock.none');
  if ('days_per_move' in clock) return t('clock.days', { count: clock.days_per_move });
  const { initial_s: seconds, increment_s: increment } = clock;
  const initial = seconds % 60 ? t('clock.seconds', { count: seconds }) : t('clock.minutes', { count: seconds / 60 });
  return increment ? `${initial} + ${t('clock.seconds', { count: increment })}` : initial;
}

/**
 * One rule's value.
 * @type {(game: string, name: string, value: Wire.OptionValue) => string}
 */
export function describeRule(game, name, value) {
  const key = [`rule.${name}.${value}`, `rule.${name}.${game}.n`, `rule.${name}.n`].find(hasString);
  return key ? t(key, { count: value }) : `${name}: ${value}`;
}

/** @param {{ game: string, rules?: Record<string, Wire.OptionValue> | null, start?: unknown, clock?: Wire.Clock | null }} setup */
export function describeSetup({ game, rules, start, clock }) {
  const numbersFirst = Object.entries(rules ?? {}).sort(
    ([, a], [, b]) => Number(typeof a === 'string') - Number(typeof b === 'string'),
  );
  const said = numbersFirst
    .filter(([name, value]) => (name !== 'rounds' || value !== 1) && !(start && RULES_OF_THE_START.includes(name)))
    .map(([name, value]) => describeRule(game, name, value));
  if (start) said.push(t('rule.start'));
  return (clock === undefined ? said : [describeClock(clock), ...said]).join(' · ');
}
