import { session, storedMap } from './storage.js';

/** In characters, for all players. The oldest values make way. */
const MOST_KEPT = 1_000_000;

const values = storedMap('seen');

addEventListener('signedout', (event) => {
  const { player } = /** @type {CustomEvent<Wire.Session>} */ (event).detail;
  for (const id of values.ids()) if (id.startsWith(player.id)) values.set(id, null);
});

/**
 * What the current player last got from the server, for use with no connection. Null if nothing is kept.
 * @param {string} name
 * @param {string} [other] Another player on this device, instead.
 */
export const lastSeen = (name, other) => ({
  get: () => values.get(`${other ?? session.get()?.player.id}/${name}`)?.value ?? null,
  /** @param {unknown} value */
  set(value) {
    const player = other ?? session.get()?.player.id;
    if (!player) return;
    const id = `${player}/${name}`;
    const isNew = !values.get(id);
    values.set(id, value === null ? null : { value, at: Date.now() });
    if (isNew && value !== null) dropOldest();
  },
});

/** @typedef {{ match: Wire.Match, state: Wire.State, at: number }} SeenRoom */

/** @type {(id: string) => SeenRoom | null} */
export const seenRoom = (id) => lastSeen(`room/${id}`).get();

/** @param {string} id */
export const forgetRoom = (id) => lastSeen(`room/${id}`).set(null);

/**
 * Keeps a room while it is one of the current player's unfinished games.
 * @type {(id: string, state: Wire.State, match?: Wire.Match, at?: number) => void}
 */
export function keepRoom(id, state, match = seenRoom(id)?.match, at = Date.now()) {
  if (!match || !state.players.some((player) => player && player.id === session.get()?.player.id)) return;
  const isOneOn = match.moves.length + state.last.length === state.ply;
  const moves = isOneOn ? [...match.moves, ...state.last] : match.moves.slice(0, state.ply);
  lastSeen(`room/${id}`).set(state.result ? null : { match: { ...match, moves }, state, at });
}

function dropOldest() {
  const all = values.ids().map((id) => ({ id, ...values.get(id) }));
  let size = 0;
  for (const kept of all.sort((a, b) => b.at - a.at)) {
    size += JSON.stringify(kept).length;
    if (size > MOST_KEPT) values.set(kept.id, null);
  }
}
