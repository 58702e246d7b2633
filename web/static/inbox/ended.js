// The games that ended while their player was elsewhere, until they look. This device keeps the list.
import { lastSeen } from '../lib/last-seen.js';

/** @typedef {Wire.InboxRoom & { due: number }} Room */

const MOST_KEPT = 20;

const kept = lastSeen('ended');
/** A page may show a result before the inbox hears that the game is over. @type {Set<string>} */
const seen = new Set();

/** Newest first. @returns {Room[]} */
export const endedGames = () => kept.get() ?? [];

/** @param {Room} room As it last stood. */
export function addEnded(room) {
  const wasAwaited = room.status === 'playing' || (room.status === 'waiting' && room.fixture);
  if (!wasAwaited || seen.has(room.id)) return;
  kept.set([room, ...endedGames().filter(({ id }) => id !== room.id)].slice(0, MOST_KEPT));
}

/** @type {(id: string, players: Room['players']) => void} */
export function setEndedPlayers(id, players) {
  const games = endedGames();
  if (games.length) kept.set(games.map((room) => (room.id === id ? { ...room, players } : room)));
}

/** Says whether the list has changed. @param {string} id */
export function removeEnded(id) {
  seen.add(id);
  const rest = endedGames().filter((room) => room.id !== id);
  if (rest.length === endedGames().length) return false;
  kept.set(rest);
  return true;
}
