// Where a tournament stands, in one line. It needs tournaments/strings.
import { h } from '../lib/dom.js';
import { formatTime, locale, t } from '../lib/i18n.js';
import { unitText } from './labels.js';

/** @typedef {import('./live-tournament.js').LiveTournament} LiveTournament */

const TICK_MS = 250;
/** A start that is further away than this is given as a date. */
const SOON_S = 3600;

/** @param {number} seconds */
function waitText(seconds) {
  if (seconds > 7200) return unitText(Math.round(seconds / 3600), 'hour');
  return seconds > 120 ? unitText(Math.round(seconds / 60), 'minute') : unitText(seconds, 'second');
}

/**
 * "4:05" or "1:04:05"
 * @param {number} seconds
 */
const clockText = (seconds) =>
  new Date(seconds * 1000)
    .toISOString()
    .slice(11, 19)
    .replace(/^0(0:0?)?/, '');

/** @param {LiveTournament} live */
function beforeStart(live) {
  const entered = t('progress.open', { count: live.counts.present });
  const seconds = live.secondsUntil('starts_in_ms');
  const { starts_at } = live.tournament;
  if (seconds === null || !starts_at) return entered;
  if (seconds > SOON_S) return `${entered} ${t('progress.startsAt', { time: formatTime(starts_at) })}`;
  if (seconds === 0 && live.counts.present < 2) return `${entered} ${t('progress.needsTwo')}`;
  return `${entered} ${t('progress.startsIn', { time: waitText(seconds) })}`;
}

/** @param {LiveTournament} live */
function afterEnd({ leaders, leaderCount, tournament }) {
  // Those who share first place in a knockout are only those who were still in when it was ended.
  const isUndecided = tournament.format === 'knockout' && leaderCount > 1;
  if (!leaders[0]?.points || leaderCount > leaders.length || isUndecided) return t('progress.over');
  const names = new Intl.ListFormat(locale).format(leaders.map(({ label }) => label));
  if (tournament.series) return t('progress.board', { names });
  return t(leaderCount > 1 ? 'progress.shared' : 'progress.won', { names });
}

/** @param {LiveTournament} live */
function progressText(live) {
  const { status, format, round, rounds, ending, between_rounds } = live.tournament;
  if (status === 'open') return beforeStart(live);
  if (status === 'finished') return afterEnd(live);
  const count = live.counts.inPlay;
  if (ending) return t('progress.ending', { count });
  if (format === 'arena') return t('progress.arena', { time: clockText(live.secondsUntil('ends_in_ms') ?? 0), count });
  const seconds = live.secondsUntil('next_round_in_ms');
  if (seconds !== null) return t('progress.break', { round: round + 1, time: waitText(seconds) });
  return between_rounds ? t('progress.waiting', { round: round + 1 }) : t('progress.round', { round, rounds, count });
}

/** @param {LiveTournament} live */
export function progressLine(live) {
  const line = h('p.progress');
  const update = () => {
    const text = progressText(live);
    if (line.textContent !== text) line.textContent = text;
  };
  const timer = setInterval(() => document.hidden || update(), TICK_MS);
  live.signal.addEventListener('abort', () => clearInterval(timer));
  live.watch(update);
  return line;
}
