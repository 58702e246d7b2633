// The player's event stream, which runs on every page. What it shows is fetched only when there is something to show.
import { loadAllGames } from '../games/index.js';
import { api, forgetIfUnknown } from '../lib/api.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { loadPart, navigate } from '../lib/router.js';
import { Socket } from '../lib/socket.js';
import { session } from '../lib/storage.js';
import { iconButton } from '../ui/controls.js';

/** The open challenges from and to this player, and their seek. @type {Map<string, Wire.Challenge>} */
export const challenges = new Map();
/** The games being played. @type {Map<string, Wire.RoomSummary>} */
export const games = new Map();
/** Fires `change` when `challenges` does. */
export const changes = new EventTarget();

/** A slow answer must not reopen what the stream has closed. @type {Map<string, Wire.Challenge>} */
const closed = new Map();
/** Whether the stream has begun. It doesn't tell of a challenge that closed before that, so those are looked up. */
let listening = false;
/** @type {Promise<import('./alerts.js').Alerts> | undefined} */
let alerts;

/** @param {(alerts: import('./alerts.js').Alerts) => void} show */
function alert(show) {
  alerts ??= Promise.all([loadPart(() => import('./alerts.js')), loadAllGames()]).then(
    ([{ Alerts }]) => new Alerts(games, updateChallenge),
  );
  alerts.then(show, () => (alerts = undefined));
}

/** Takes in a challenge, from the stream or from an answer. `own` is true if this tab asked. @param {Wire.Challenge} received */
export function updateChallenge(received, own = false) {
  const challenge = closed.get(received.id) ?? received;
  const isOpen = challenge.status === 'open';
  const isChange = own || isOpen || challenges.has(challenge.id);
  if (isOpen) challenges.set(challenge.id, challenge);
  else {
    closed.set(challenge.id, challenge);
    challenges.delete(challenge.id);
  }
  changes.dispatchEvent(new Event('change'));
  if (isChange) alert((shown) => shown.challengeChanged(challenge, own));
}

/** Makes a challenge or a seek. @type {(path: string, body: object) => Promise<void>} */
export async function propose(path, body) {
  const wasListening = listening;
  /** @type {Wire.Challenge} */
  const made = await api('POST', path, { body, asPlayer: true, idempotencyKey: true });
  updateChallenge(made, true);
  if (listening && !wasListening) await lookUp(made.id);
}

/** @param {string} id */
const lookUp = (id) => api('GET', `/challenges/${id}`).then(updateChallenge, () => {});

/** @type {(token: string, stop: AbortController) => void} */
function listen(token, stop) {
  /** @type {string | undefined} */
  let after;
  /** @param {Wire.Notice} frame */
  const onFrame = async (frame) => {
    if (frame.type === 'synced') {
      after = frame.cursor;
      if (!listening) [...challenges.keys()].forEach(lookUp);
      listening = true;
    } else if (frame.type === 'challenge') updateChallenge(frame.challenge);
    else if (frame.type === 'game_started') {
      // Games that began before this page opened get no alert.
      if (after && !games.has(frame.room)) alertUnlessThere(frame.room, 'started');
      games.set(frame.room, frame.summary);
    } else if (frame.type === 'your_turn' && after) alertUnlessThere(frame.room, 'turn');
    else if (frame.type === 'game_ended') {
      games.delete(frame.room);
      if (alerts) alert((shown) => shown.dismiss(frame.room));
    } else if (frame.type === 'error' && frame.code === 'forbidden') stop.abort();
    else if (frame.type === 'error') {
      socket.reconnect(frame.retry_after_ms ?? 0);
      if (frame.code === 'unauthorized') await forgetIfUnknown(token);
    }
  };
  const socket = new Socket(
    '/events/ws',
    { onOpen: () => socket.send({ type: 'listen', token, cursor: after }), onFrame },
    stop.signal,
  );
}

/** The pause lets whatever opened the game take the reader there first. @type {(room: string, change: 'started' | 'turn') => void} */
function alertUnlessThere(room, change) {
  const elsewhere = () => !location.pathname.endsWith(`/r/${room}`);
  if (elsewhere()) setTimeout(() => elsewhere() && alert((shown) => shown.gameChanged(room, change)), 1000);
}

/** Follows whoever is signed in, and gives the masthead a button for their account. */
export function render() {
  let stop = new AbortController();
  let current = '';
  const follow = () => {
    const token = session.get()?.token ?? '';
    if (token === current) return;
    stop.abort();
    if (alerts) alert((shown) => shown.dismissAll());
    stop = new AbortController();
    current = token;
    listening = false;
    challenges.clear();
    games.clear();
    changes.dispatchEvent(new Event('change'));
    if (token) listen(token, stop);
  };
  session.watch(follow);
  follow();
  return iconButton('person', t('nav.account'), () => navigate(href('/account')));
}
