// The player's event stream, which runs on every page. What it shows is fetched only when there is news.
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
/** @type {Promise<typeof import('./alerts.js')> | undefined} */
let alerts;

/** @param {(module: typeof import('./alerts.js')) => void} show */
function alert(show) {
  alerts ??= loadPart(() => import('./alerts.js'));
  alerts.then(show, () => (alerts = undefined));
}

/** Takes in a challenge, from the stream or from an answer. `own` is true if this tab asked. @param {Wire.Challenge} heard */
export function learn(heard, own = false) {
  const challenge = closed.get(heard.id) ?? heard;
  const isOpen = challenge.status === 'open';
  const isNews = own || isOpen || challenges.has(challenge.id);
  if (isOpen) challenges.set(challenge.id, challenge);
  else {
    closed.set(challenge.id, challenge);
    challenges.delete(challenge.id);
  }
  changes.dispatchEvent(new Event('change'));
  if (isNews) alert((shown) => shown.challengeChanged(challenge, own));
}

/** Makes a challenge or a seek. @type {(path: string, body: object) => Promise<void>} */
export async function propose(path, body) {
  const wasListening = listening;
  /** @type {Wire.Challenge} */
  const made = await api('POST', path, { body, asPlayer: true, once: true });
  learn(made, true);
  if (listening && !wasListening) await lookUp(made.id);
}

/** @param {string} id */
const lookUp = (id) => api('GET', `/challenges/${id}`).then(learn, () => {});

/** @type {(token: string, stop: AbortController) => void} */
function listen(token, stop) {
  /** @type {string | undefined} */
  let after;
  /** @param {Wire.Notice} frame */
  const heard = async (frame) => {
    if (frame.type === 'synced') {
      after = frame.cursor;
      if (!listening) [...challenges.keys()].forEach(lookUp);
      listening = true;
    } else if (frame.type === 'challenge') learn(frame.challenge);
    else if (frame.type === 'game_started') {
      // What stood before this page opened is no news, and neither is the room that it shows.
      if (after && !games.has(frame.room)) tell(frame.room, 'started');
      games.set(frame.room, frame.summary);
    } else if (frame.type === 'your_turn' && after) tell(frame.room, 'turn');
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
    { opened: () => socket.send({ type: 'listen', token, cursor: after }), heard },
    stop.signal,
  );
}

/** The pause lets whatever opened the game take the reader there first. @type {(room: string, news: 'started' | 'turn') => void} */
function tell(room, news) {
  const elsewhere = () => !location.pathname.endsWith(`/r/${room}`);
  if (elsewhere()) setTimeout(() => elsewhere() && alert((shown) => shown.gameChanged(room, news)), 1000);
}

/** Follows whoever is signed in, and gives the masthead its way to their account. */
export function render() {
  let [stop, current] = [new AbortController(), ''];
  const follow = () => {
    const token = session.get()?.token ?? '';
    if (token === current) return;
    stop.abort();
    if (alerts) alert((shown) => shown.dismissAll());
    [stop, current] = [new AbortController(), token];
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
