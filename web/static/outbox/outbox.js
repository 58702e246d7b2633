// The commands that the server has not confirmed, for all rooms, and those that it refused.
import { ApiError } from '../lib/api.js';
import { session, stored, storedMap } from '../lib/storage.js';

/** @typedef {import('./entry.d.ts').Entry} Entry */

const MOST_ENTRIES = 500;

const entries = storedMap('outbox');

/** The ids of the entries that a room in this tab sends by its socket. @type {Set<string>} */
export const claimed = new Set();

/** @type {(player?: string) => Entry[]} */
const entriesOf = (player) =>
  entries
    .ids()
    .map(entries.get)
    .filter((entry) => player && entry?.player === player)
    .sort((a, b) => a.order - b.order);

/** Oldest first. They outlast a sign-out that the player didn't ask for. */
export const waiting = (player = session.get()?.player.id) => entriesOf(player).filter(({ problem }) => !problem);
export const refused = () => entriesOf(session.get()?.player.id).filter(({ problem }) => problem);

/** @param {Entry} entry */
export const dismiss = ({ id }) => entries.set(id, null);

/** @param {string} player */
export const dismissAllOf = (player) => entriesOf(player).forEach(dismiss);

/** For a guest whose games an account has taken. @type {(guest: string, account: string) => void} */
export const handOver = (guest, account) => entriesOf(guest).forEach((entry) => update(entry, { player: account }));

/** @type {(listener: () => void, signal?: AbortSignal) => void} */
export function watch(listener, signal) {
  entries.watch(listener, signal);
  session.watch(listener, signal);
}

/** @param {Omit<Entry, 'id' | 'order'>} entry */
export function add(entry) {
  if (entriesOf(entry.player).length >= MOST_ENTRIES) throw new ApiError({ code: 'outbox_full' });
  const id = crypto.getRandomValues(new Uint32Array(2)).join('-');
  const order = Math.max(Date.now(), ...waiting().map((earlier) => earlier.order + 1));
  entries.set(id, { ...entry, id, order });
  return id;
}

/** Another tab may have settled it. @type {(entry: Entry, changes: Partial<Entry>) => void} */
export function update({ id }, changes) {
  const entry = entries.get(id);
  if (entry) entries.set(id, { ...entry, ...changes });
}

/** The first release kept one move, with no player. */
const releasedMove = stored('move', /** @type {(Entry & { move: string }) | null} */ (null));

function adoptReleasedMove() {
  const player = session.get()?.player.id;
  const old = releasedMove.get();
  if (!player || !old) return;
  const { room, seat, turn, position, move } = old;
  // The fixed id keeps two tabs from adding it twice.
  const id = `${room}-${turn}`;
  entries.set(id, { id, order: 0, player, room, seat, turn, position, command: { type: 'move', turn, move } });
  releasedMove.set(null);
}

adoptReleasedMove();
session.watch(adoptReleasedMove);
