// Setups in plain words. These need setup/strings, and a game must be loaded before its rules are described.
import { loadedGame } from '../games/index.js';
import { hasString, t } from '../lib/i18n.js';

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
 * @type {(game: Wire.GameKind, name: string, value: Wire.OptionValue) => string}
 */
export function describeRule(game, name, value) {
  const key = [`${game}.rule.${name}.${value}`, `${game}.rule.${name}.n`].find(hasString);
  return key ? t(key, { count: value }) : `${name}: ${value}`;
}

/** @param {{ game: Wire.GameKind, rules?: Record<string, Wire.OptionValue> | null, start?: unknown, given_moves?: number, fair_start?: boolean, clock?: Wire.Clock | null }} setup */
export function describeSetup({ game, rules, start, given_moves, fair_start: isFair, clock }) {
  const { startRules, unsaidRules } = loadedGame(game);
  const numbersFirst = Object.entries(rules ?? {}).sort(
    ([, a], [, b]) => Number(typeof a === 'string') - Number(typeof b === 'string'),
  );
  const parts = numbersFirst
    .filter(([name, value]) => unsaidRules?.[name] !== value && !(start && startRules.includes(name)))
    .map(([name, value]) => describeRule(game, name, value));
  if (start || given_moves || isFair) parts.push(t(isFair ? 'rule.fair' : 'rule.start'));
  return (clock === undefined ? parts : [describeClock(clock), ...parts]).join(' · ');
}
