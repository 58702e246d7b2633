// The tries at puzzles and the finished lessons that the server has not confirmed. They outlast a sign-out.
import { playersHere } from '../lib/session.js';
import { session, storedMap } from '../lib/storage.js';

/**
 * @typedef {object} Entry It has either `puzzle` or `lesson`.
 * @property {string} player Blank if nobody was signed in.
 * @property {Wire.GameKind} game
 * @property {string} [puzzle]
 * @property {Wire.NewPuzzleAttempt} [attempt] With `moves` only once the puzzle is solved.
 * @property {string} [lesson]
 * @property {number} at
 * @property {boolean} [isDelayed] Sending it has failed.
 */

export const NOBODY = '';
/** Whoever signs in later than this may be the next pupil at the tablet. */
const SAME_PERSON_MS = 30 * 60_000;
const KEPT_MS = 30 * 86_400_000;

/** `main.js` starts the sender if this has anything. */
const entries = storedMap('practice');

/** @param {Entry} entry */
const idOf = ({ player, game, puzzle, lesson }) => `${player}/${game}/${puzzle ?? lesson}`;

/** @type {() => Entry[]} */
const all = () => entries.ids().flatMap((id) => entries.get(id) ?? []);

export const currentPlayer = () => session.get()?.player.id ?? NOBODY;

/** Oldest first. */
export const waiting = (player = currentPlayer()) =>
  all()
    .filter((entry) => entry.player === player)
    .sort((a, b) => a.at - b.at);

/** @type {(listener: () => void, signal?: AbortSignal) => void} */
export function watch(listener, signal) {
  entries.watch(listener, signal);
  session.watch(listener, signal);
}

/** As on the server, the first try stands, and a later one can only add the solution. @param {Entry} entry */
function keep(entry) {
  /** @type {Entry | null} */
  const earlier = entries.get(idOf(entry));
  const first = earlier?.attempt;
  const attempt = first?.moves ? first : entry.attempt && { ...entry.attempt, missed: (first ?? entry.attempt).missed };
  entries.set(idOf(entry), { ...earlier, ...entry, attempt });
}

/** For whoever plays now. @param {Omit<Entry, 'player' | 'at'>} done */
export const add = (done) => keep({ ...done, player: currentPlayer(), at: Date.now() });

/** It stays if the puzzle has been solved since `entry` was read. @param {Entry} entry */
export function dismiss(entry) {
  if (entry.attempt?.moves || !entries.get(idOf(entry))?.attempt?.moves) entries.set(idOf(entry), null);
}

/** @param {Entry} entry */
export function markDelayed(entry) {
  const latest = entries.get(idOf(entry));
  if (latest && !latest.isDelayed) entries.set(idOf(entry), { ...latest, isDelayed: true });
}

/** @type {(moved: Entry[], player: string) => void} */
export function handOver(moved, player) {
  for (const entry of moved) {
    dismiss(entry);
    keep({ ...entry, player });
  }
}

/** Gives what was just done by nobody to the player who has appeared, unless others use this device too. */
export function claimRecent() {
  if (!session.get() || playersHere().length > 1) return;
  const recent = waiting(NOBODY).filter(({ at }) => Date.now() - at < SAME_PERSON_MS);
  handOver(recent, currentPlayer());
}

/** Nobody's lessons stay, since only this device knows of them. */
export function dropExpired() {
  const mayExpire = all().filter(({ player, lesson }) => player !== NOBODY || !lesson);
  mayExpire.filter(({ at }) => Date.now() - at > KEPT_MS).forEach(dismiss);
}
