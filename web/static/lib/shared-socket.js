// The tab's one WebSocket. Each room, event stream and tournament is a numbered part of it, and it closes with the last.
import { parseAnswer } from './api.js';
import { href } from './paths.js';

/**
 * @typedef {object} Handlers
 * @property {() => void} onOpen
 * @property {(frame: any) => void} onFrame
 * @property {() => void} onClose
 */
/**
 * @typedef {object} Channel A part, or a whole WebSocket.
 * @property {(frame: object) => boolean} send Says whether the frame could be sent.
 * @property {() => void} close No handler is called after it.
 * @property {() => void} [giveUp] Closes it, and the WebSocket under it too, which seems to be dead.
 */

/** A page that comes back into view opens a new socket unless the old one answers within this long. */
const WAKE_ANSWER_MS = 2000;

/** @type {Map<number, Handlers & { path: string, isOpen?: boolean }>} */
const parts = new Map();
/** @type {Channel | undefined} */
let socket;
let lastNumber = 0;
let wakeTimer = 0;

/** Opens a WebSocket that is not shared. @type {(path: string, handlers: Handlers) => Channel} */
export function openWebSocket(path, { onOpen, onFrame, onClose }) {
  const opened = new WebSocket(location.origin.replace('http', 'ws') + href(`/api/v1${path}`));
  opened.onopen = onOpen;
  opened.onclose = onClose;
  opened.onmessage = ({ data }) => onFrame(parseAnswer(data));
  return {
    send(frame) {
      if (opened.readyState !== WebSocket.OPEN) return false;
      opened.send(JSON.stringify(frame));
      return true;
    },
    close: () => Object.assign(opened, { onopen: null, onclose: null, onmessage: null }).close(),
  };
}

/** Begins the handshake, if there is no socket yet. */
export function connect() {
  socket ??= openWebSocket('/ws', { onOpen: () => [...parts.keys()].forEach(begin), onFrame: receive, onClose: drop });
}

/** @param {number} number */
function begin(number) {
  const part = parts.get(number);
  if (!part || part.isOpen) return;
  part.isOpen = socket?.send({ type: 'open', part: number, path: part.path });
  if (part.isOpen) part.onOpen();
}

/** @param {{ type: string, part?: number }} received */
function receive({ part = 0, ...frame }) {
  clearTimeout(wakeTimer);
  if (frame.type === 'closed') lose(part);
  else parts.get(part)?.onFrame(frame);
}

function drop() {
  clearTimeout(wakeTimer);
  socket?.close();
  socket = undefined;
  [...parts.keys()].forEach(lose);
}

/** @param {number} number */
function lose(number) {
  const part = parts.get(number);
  forget(number);
  part?.onClose();
}

/** @param {number} number */
function forget(number) {
  if (parts.delete(number) && !parts.size) drop();
}

/** @type {(path: string, handlers: Handlers) => Channel} */
export function openPart(path, handlers) {
  const part = ++lastNumber;
  const send = (/** @type {object} */ frame) => Boolean(parts.get(part)?.isOpen && socket?.send({ part, ...frame }));
  const close = () => {
    send({ type: 'close' });
    forget(part);
  };
  // A room checks the socket for itself, and a stalled inbox must not interrupt its game.
  const giveUp = () => {
    close();
    if (![...parts.values()].some((other) => other.path.startsWith('/rooms/'))) drop();
  };
  parts.set(part, { ...handlers, path });
  connect();
  queueMicrotask(() => begin(part));
  return { send, close, giveUp };
}

// A locked phone's socket often dies with no close event.
document.addEventListener('visibilitychange', () => {
  clearTimeout(wakeTimer);
  if (!document.hidden && socket?.send({ type: 'ping' })) wakeTimer = setTimeout(drop, WAKE_ANSWER_MS);
});
