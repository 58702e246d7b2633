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
 */
export const lastSeen = (name) => ({
  get: () => values.get(`${session.get()?.player.id}/${name}`)?.value ?? null,
  /** @param {unknown} value */
  set(value) {
    const player = session.get()?.player.id;
    if (!player) return;
    const id = `${player}/${name}`;
    const isNew = !values.get(id);
    values.set(id, value === null ? null : { value, at: Date.now() });
    if (isNew && value !== null) dropOldest();
  },
});

function dropOldest() {
  const all = values.ids().map((id) => ({ id, ...values.get(id) }));
  let size = 0;
  for (const kept of all.sort((a, b) => b.at - a.at)) {
    size += JSON.stringify(kept).length;
    if (size > MOST_KEPT) values.set(kept.id, null);
  }
}
