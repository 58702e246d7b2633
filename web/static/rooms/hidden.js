// The server pushes only to a player who has no socket in the room, so a slow game's socket closes while its page is
// hidden. It closes at once, because a locked phone may run no more of the page, and still answer the server's pings.
import { isLive, rooms, watch } from '../inbox/model.js';
import { api } from '../lib/api.js';
import { settings } from '../lib/storage.js';

/** An untimed game can be claimed from an absent player, so a page that still runs looks in this often. */
const LOOK_IN_MS = 240_000;
/** How long a page stays that connects while hidden, so that every node sees it. */
const STAY_MS = 5000;

/**
 * @typedef {object} Pausable
 * @property {import('../lib/socket.js').Socket} socket
 * @property {() => void} pause
 * @property {(state: Wire.State) => void} showWhilePaused
 */

/** @type {(room: import('../table/panel.d.ts').PanelContext['room'] & Pausable, signal: AbortSignal) => void} */
export function pauseWhileHidden(room, signal) {
  const { id, clock } = room.match;
  if (isLive(room.match)) return;
  let timer = 0;
  /** @type {(ms: number, act: () => void) => void} */
  const after = (ms, act) => {
    clearTimeout(timer);
    timer = setTimeout(() => signal.aborted || act(), ms);
  };
  const pause = () => {
    // In an untimed game, leaving has a price, which is worth paying only for a push.
    if (!document.hidden || room.seat === null || !(clock || settings.notify.get())) return;
    room.pause();
    if (!clock) after(LOOK_IN_MS, () => room.socket.wake());
  };
  document.addEventListener('visibilitychange', pause, { signal });
  room.listen((frame) => frame.type === 'state' && document.hidden && after(STAY_MS, pause));

  // The tab's title must still show a turn.
  let told = rooms.get(id);
  watch(() => {
    if (told !== rooms.get(id) && room.socket.isPaused)
      api('GET', `/rooms/${id}`, { signal }).then((state) => room.showWhilePaused(state), console.warn);
    told = rooms.get(id);
  }, signal);
}
