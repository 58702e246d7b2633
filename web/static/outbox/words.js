// What to say of an entry. Load `strings` first.
import { gameName } from '../games/index.js';
import { errorText, refusal } from '../lib/api.js';
import { t } from '../lib/i18n.js';

export const strings = ['outbox/strings'];

/** @typedef {import('./entry.d.ts').Entry} Entry */

/** Such as "Your move in Kalah against Ben". @param {Entry} entry */
export function entryText({ command, game, opponent }) {
  const what = t(`outbox.${command.type === 'offer' ? command.kind : command.type}`);
  if (!game) return what;
  return t(opponent ? 'outbox.against' : 'outbox.in', { what, game: gameName(game), name: opponent ?? '' });
}

/** What was refused, in which game, and why. @param {Entry} entry */
export async function refusalText(entry) {
  const { command, problem = { code: 'other' } } = entry;
  const reasons = /** @type {Record<string, string>} */ ({ stale_turn: 'outbox.stale', not_playing: 'outbox.over' });
  const reason = reasons[problem.code] ? t(reasons[problem.code]) : errorText(await refusal(problem));
  return t(command.type === 'move' ? 'outbox.unplayed' : 'outbox.refused', { entry: entryText(entry), reason });
}
