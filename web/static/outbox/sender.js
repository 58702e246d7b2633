// Sends by HTTP, from any page and for every player on the device, what no open room's socket is sending.
import { ApiError, api, backoff } from '../lib/api.js';
import { keepRoom } from '../lib/last-seen.js';
import { loadPart } from '../lib/router.js';
import { playersHere } from '../lib/session.js';
import { session } from '../lib/storage.js';
import { claimed, dismiss, refused, update, waiting, watch } from './outbox.js';
import { mayRetry, verdict } from './verdict.js';

/** The time that another tab gets to send its own entry. */
const OTHER_TAB_MS = 3000;

let timer = 0;
let failures = 0;
/** @type {Set<string>} */
const busyRooms = new Set();

const sendable = () => playersHere().flatMap(({ token, player }) => (token ? waiting(player.id) : []));

/** @param {number} ms */
function sendIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = 0;
    new Set(sendable().map(({ room }) => room)).forEach(sendAll);
  }, ms);
}

/** @param {string} room */
async function sendAll(room) {
  if (busyRooms.has(room)) return;
  busyRooms.add(room);
  try {
    for (let entry; (entry = sendable().find((each) => each.room === room)) && !claimed.has(entry.id);) {
      await deliver(entry);
      failures = 0;
    }
  } catch (error) {
    sendIn(((error instanceof ApiError && error.problem.retry_after_ms) || 0) + backoff(++failures));
  }
  busyRooms.delete(room);
}

/**
 * Settles an entry, or throws if it must wait.
 * @param {import('./entry.d.ts').Entry} entry
 */
async function deliver(entry) {
  const { room, command } = entry;
  const token = playersHere().find(({ player }) => player.id === entry.player)?.token;
  // A state may hold its reader's secret choice.
  const keep = (/** @type {Wire.State} */ state) => session.get()?.token === token && keepRoom(room, state);
  const isStillMine = () => !claimed.has(entry.id) && sendable().some(({ id }) => id === entry.id);
  /** @type {(error: unknown) => ApiError['problem']} */
  const problemOf = (error) => {
    // A proxy's error page is no refusal by the server.
    if (error instanceof ApiError && !mayRetry(entry, error) && !['unauthorized', 'other'].includes(error.code))
      return error.problem;
    throw error;
  };
  /** @type {{ turn: number, problem: ApiError['problem'] } | undefined} */
  let refusal;
  for (;;) {
    /** @type {Wire.State} */
    let state;
    try {
      state = await api('GET', `/rooms/${room}`, { token });
    } catch (error) {
      if (error instanceof ApiError && error.code === 'rate_limited') throw error;
      return update(entry, { problem: problemOf(error) });
    }
    if (!entry.game) await nameGame(entry, state);
    if (!isStillMine()) return;
    keep(state);
    const outcome = verdict(entry, state);
    if (outcome === 'done') return dismiss(entry);
    // A refusal counts only if the game didn't move on meanwhile, and no other tab's copy got in first.
    if (outcome !== 'send') return update(entry, { problem: outcome });
    if (refusal?.turn === state.turn) return update(entry, { problem: refusal.problem });
    update(entry, { sentAt: entry.sentAt ?? state.seq });
    const query = { turn: state.turn };
    try {
      keep(await api('POST', `/rooms/${room}/commands`, { body: command, query, token }));
      return dismiss(entry);
    } catch (error) {
      refusal = { turn: state.turn, problem: problemOf(error) };
    }
  }
}

/** @type {(entry: import('./entry.d.ts').Entry, state: Wire.State) => Promise<void>} */
async function nameGame(entry, { players }) {
  const { game } = await api('GET', `/matches/${entry.room}`);
  update(entry, { game, opponent: players[1 - entry.seat]?.name });
}

export function startSending() {
  const now = () => sendIn(0);
  const showRefusals = () =>
    refused().length && loadPart(() => import('./refusals.js')).then((part) => part.showRefusals(), console.warn);
  watch(() => timer || sendIn(OTHER_TAB_MS));
  watch(showRefusals);
  for (const type of ['online', 'pageshow', 'pagechange']) addEventListener(type, now);
  document.addEventListener('visibilitychange', now);
  now();
  showRefusals();
}
