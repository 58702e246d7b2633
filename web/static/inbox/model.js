// The player's rooms and challenges, kept up to date by their event stream. It runs on every page.
import { api, forgetIfUnknown } from '../lib/api.js';
import { lastSeen } from '../lib/last-seen.js';
import { openRoomId, sitePath } from '../lib/paths.js';
import { updatePlayer } from '../lib/session.js';
import { Socket } from '../lib/socket.js';
import { session } from '../lib/storage.js';
import * as outbox from '../outbox/outbox.js';
import { addEnded, endedGames, removeEnded } from './ended.js';

/** @typedef {Wire.InboxRoom & { due: number }} Room `due` is when its time runs out, by Date.now. */

/** The unfinished ones, and finished ones in which something waits. @type {Map<string, Room>} */
export const rooms = new Map();
/** The open ones from and to this player, and their seek. @type {Map<string, Wire.Challenge>} */
export const challenges = new Map();

/** A slow answer must not reopen what the stream has closed. @type {Map<string, Wire.Challenge>} */
const closed = new Map();
/** Fires `change`, and `challenge` when one opens or closes. */
export const changes = new EventTarget();
const kept = lastSeen('inbox');
/** How often the stream has begun. It doesn't tell of a challenge that closed before that, so those are looked up. */
let beginnings = 0;
let chatInView = '';
let stream = { token: '', stop: new AbortController() };

const changed = () => changes.dispatchEvent(new Event('change'));

/** Calls the listener now, and at each change. @type {(listener: () => void, signal?: AbortSignal) => void} */
export function watch(listener, signal) {
  changes.addEventListener('change', listener, { signal });
  listener();
}

/** @param {string} id */
export const isOnScreen = (id) => sitePath(location.pathname) === `/r/${id}`;

/** @param {{ clock?: Wire.Clock | null }} game */
export const isLive = ({ clock }) => Boolean(clock && 'initial_s' in clock);

/** @type {(id: string, types: string[]) => boolean} */
const isSending = (id, types) =>
  outbox.waiting().some(({ room, command }) => room === id && [...types, 'resign', 'abort'].includes(command.type));

/** @param {Pick<Room, 'id' | 'seat' | 'to_move'>} room */
export const isMyTurn = ({ id, seat, to_move }) => to_move.includes(seat) && !isSending(id, ['move']);

/** @type {(a: Room, b: Room) => number} */
export const byUrgency = (a, b) => Number(isLive(b)) - Number(isLive(a)) || a.due - b.due;

/** All that the count counts. The room on the screen shows its own turn and offers. */
export function waiting() {
  const all = [...rooms.values()];
  const elsewhere = all.filter(({ id }) => document.hidden || !isOnScreen(id));
  const open = [...challenges.values()];
  return {
    refused: outbox.refused(),
    challenges: open.filter(({ to }) => to && to.id === session.get()?.player.id),
    turns: elsewhere.filter(isMyTurn).sort(byUrgency),
    offers: elsewhere.filter(({ id, offers }) => offers.length && !isSending(id, ['move', 'accept', 'decline'])),
    chats: all.filter(({ id, unread }) => unread && id !== chatInView),
    ended: endedGames().filter(({ id }) => !rooms.has(id)),
    seeks: open.filter(({ to }) => !to),
  };
}

/** @param {string} id A room whose result is on the screen. */
export const markResultSeen = (id) => removeEnded(id) && changed();

/** @param {string} id */
function dropRoom(id) {
  const room = rooms.get(id);
  if (room) addEnded(room);
  rooms.delete(id);
}

/** Names the room whose lines are read as they come, or none. @param {string} id */
export function setChatInView(id) {
  if (id === chatInView) return;
  chatInView = id;
  changed();
}

/**
 * Takes in a challenge, from the stream or from an answer. `own` is true if this tab asked.
 * @param {Wire.Challenge} received
 */
export function updateChallenge(received, own = false, isNews = true) {
  const challenge = closed.get(received.id) ?? received;
  const isOpen = challenge.status === 'open';
  if (own || (isNews && isOpen !== challenges.has(challenge.id)))
    changes.dispatchEvent(new CustomEvent('challenge', { detail: { challenge, own } }));
  if (isOpen) challenges.set(challenge.id, challenge);
  else {
    closed.set(challenge.id, challenge);
    challenges.delete(challenge.id);
  }
  changed();
}

/** Makes a challenge or a seek. @type {(path: string, body: object) => Promise<void>} */
export async function propose(path, body) {
  const before = beginnings;
  /** @type {Wire.Challenge} */
  const made = await api('POST', path, { body, asPlayer: true, idempotencyKey: true });
  updateChallenge(made, true);
  if (beginnings !== before) await lookUp(made.id);
}

/** @param {string} id */
const lookUp = (id) => api('GET', `/challenges/${id}`).then(updateChallenge, () => challenges.delete(id) && changed());

/** The live game that the player is looking at. Its own page tells of its moves. */
function gameInView() {
  const room = rooms.get(openRoomId() ?? '');
  return room?.status === 'playing' && isLive(room) && !document.hidden ? room.id : null;
}

/**
 * Takes in the turn of the game in view, which must be right even if the player leaves it with no connection. The stream
 * tells the time left when it catches up.
 * @type {(id: string, state: Wire.State) => void}
 */
export function noteTurn(id, { turn, to_move }) {
  const room = rooms.get(id);
  if (!room || id !== gameInView() || turn <= room.turn) return;
  rooms.set(id, { ...room, turn, to_move, offers: [], time_left_ms: null });
  kept.set([...rooms.values()]);
}

/** @type {(token: string, stop: AbortController) => void} */
function listen(token, stop) {
  /** Until a connection's first `synced`: the rooms and challenges that it has told of. @type {Set<string> | null} */
  let told = null;
  /** @type {string | null} */
  let skipped = null;
  const skipGameInView = () => {
    const room = gameInView();
    if (!told && room !== skipped && socket.send({ type: 'skip_moves', room })) skipped = room;
  };
  changes.addEventListener('change', skipGameInView, { signal: stop.signal });
  const onOpen = () => {
    told = new Set();
    skipped = null;
    socket.send({ type: 'listen', token, inbox: true });
  };
  /** @param {Wire.Notice} frame */
  const onFrame = (frame) => {
    if (frame.type === 'challenge') {
      told?.add(frame.challenge.id);
      return updateChallenge(frame.challenge, false, !told);
    }
    if (frame.type === 'player') return updatePlayer(frame.player);
    if (frame.type === 'error') {
      if (frame.code === 'forbidden') return stop.abort();
      if (frame.code === 'unauthorized') forgetIfUnknown(token);
      return socket.reconnect(frame.retry_after_ms ?? 0);
    }
    if (frame.type === 'inbox_room') {
      const { room } = frame;
      if (room.status === 'finished') dropRoom(room.id);
      rooms.set(room.id, { ...room, due: Date.now() + (room.time_left_ms ?? 0) });
      told?.add(room.id);
    } else if (frame.type === 'inbox_room_gone') dropRoom(frame.room);
    else if (frame.type === 'synced' && told) {
      for (const id of rooms.keys()) if (!told.has(id)) dropRoom(id);
      for (const id of challenges.keys()) if (!told.has(id)) lookUp(id);
      told = null;
      beginnings++;
    } else return;
    if (told) return;
    kept.set([...rooms.values()]);
    changed();
  };
  const socket = new Socket('/events/ws', { onOpen, onFrame }, stop.signal);
}

function followSession() {
  const token = session.get()?.token ?? '';
  if (token === stream.token) return;
  stream.stop.abort();
  stream = { token, stop: new AbortController() };
  for (const map of [rooms, challenges, closed]) map.clear();
  for (const room of kept.get() ?? []) rooms.set(room.id, room);
  if (token) listen(token, stream.stop);
}

session.watch(followSession);
followSession();
// It also watches the session.
outbox.watch(changed);
addEventListener('pagechange', changed);
document.addEventListener('visibilitychange', changed);
