// Readies the device for a time with no connection: it keeps the app's files, and the boards of the player's games.
import { byUrgency, isLive, isMyTurn, isOnScreen, rooms, watch } from '../inbox/model.js';
import { api } from '../lib/api.js';
import { language } from '../lib/i18n.js';
import { forgetRoom, keepRoom, seenRoom } from '../lib/last-seen.js';
import { fileUrl } from '../lib/paths.js';
import { reloadAtNextPage } from '../lib/router.js';
import { registerWorker } from '../lib/worker.js';

/** The files wait this long, so that the page's own go first. */
const FILES_AFTER_MS = 3000;
/** Boards are fetched for this many games, those that wait for the player first. */
const MOST_BOARDS = 30;

const isInstalled = matchMedia('(display-mode: standalone)').matches;
/** By room: the inbox's entry for which its board was last fetched. @type {WeakSet<object>} */
const fetched = new WeakSet();
let knownIds = /** @type {string[]} */ ([]);
let isFetching = false;
let wantsFiles = false;

async function keepFiles() {
  if (wantsFiles)
    (await registerWorker())?.active?.postMessage({ type: 'keep_offline', language, folder: fileUrl('') });
}

/** @param {import('../inbox/model.js').Room} room */
function isBehind({ id, turn, to_move, offers, seat }) {
  const state = seenRoom(id)?.state;
  const offersSeen = state?.offers?.filter((offer) => offer.seat !== seat).map(({ kind }) => kind) ?? [];
  return !state || String([state.turn, state.to_move, offersSeen]) !== String([turn, to_move, offers]);
}

/** A game on a live clock can't wait for a connection, and the open room keeps itself. */
function nextToFetch() {
  const slow = [...rooms.values()].filter((room) => room.status === 'playing' && !isLive(room));
  const turns = slow.filter(isMyTurn).sort(byUrgency);
  const wanted = [...new Set([...turns, ...slow])].slice(0, MOST_BOARDS);
  return wanted.find((room) => !fetched.has(room) && !isOnScreen(room.id) && isBehind(room));
}

async function keepBoards() {
  if (isFetching) return;
  isFetching = true;
  for (let room; (room = nextToFetch());) {
    try {
      const [state, match] = await Promise.all([api('GET', `/rooms/${room.id}`), api('GET', `/matches/${room.id}`)]);
      keepRoom(room.id, state, match);
    } catch {
      // The event stream tells of every room again when it has reconnected.
    }
    fetched.add(room);
  }
  isFetching = false;
}

export function render() {
  watch(() => {
    for (const id of knownIds) if ((rooms.get(id)?.status ?? 'finished') === 'finished') forgetRoom(id);
    knownIds = [...rooms.keys()];
    keepBoards();
    // Files that were kept for earlier games are kept up to date too.
    if (wantsFiles || !(rooms.size || isInstalled || navigator.serviceWorker?.controller)) return;
    wantsFiles = true;
    setTimeout(keepFiles, FILES_AFTER_MS);
  });
  navigator.serviceWorker?.addEventListener('message', ({ data }) => {
    if (data.type === 'latest' && data.folder !== fileUrl('')) reloadAtNextPage();
  });
  addEventListener('online', keepFiles);
  // A release may have come while the app was in the background.
  document.addEventListener('visibilitychange', () => document.hidden || keepFiles());
  return null;
}
