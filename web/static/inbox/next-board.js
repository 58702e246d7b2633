// Takes a player to their tournament game, from whichever page they wait on.
import { t } from '../lib/i18n.js';
import { lastSeen } from '../lib/last-seen.js';
import { href, openRoomId, sitePath } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { isMe } from '../ui/accounts.js';
import { toast } from '../ui/notices.js';
import { isBuiltIn } from '../ui/seats.js';
import { playSound } from '../ui/sound.js';
import { isLive, isOnScreen, rooms, watch } from './model.js';

export const strings = ['inbox/strings'];

/** Time to see how the game on the screen ended. */
export const RESULT_SHOWN_MS = 3000;
const LOADING_MS = 500;
const MOST_REMEMBERED = 20;
/** Whoever is at these pages may not be the player who is signed in. */
const SIGN_IN_PAGES = ['/card', '/signin'];

/** @typedef {{ id: string, players: (Wire.Player | null)[] }} Game */

/** The games that this player has had before their eyes. They may leave those, to look at the standings. */
const visited = lastSeen('boards');
/** @returns {string[]} */
const visitedGames = () => visited.get() ?? [];

/** The reader's game in the tournament that the page shows. @type {Game | null | undefined} */
let shownGame;
/** The game that a pupil's class has given them. @type {string | null | undefined} */
let classGame;
let lastSentTo = '';
let lastAnnounced = '';
let timer = 0;

/** Nobody is called away to a correspondence game, unless they are looking at its tournament. */
function myGames() {
  const isUrgent = (/** @type {import('./model.js').Room} */ room) =>
    (room.tournament || room.id === classGame) &&
    room.status === 'playing' &&
    !(room.clock && 'days_per_move' in room.clock);
  const urgent = [...rooms.values()].filter(isUrgent);
  return shownGame?.players.some(isMe) ? [shownGame, ...urgent] : urgent;
}

/** @param {Game[]} games */
function mustStay(games) {
  const open = rooms.get(openRoomId() ?? '');
  const hasOpponentWaiting =
    open?.status === 'playing' && isLive(open) && !open.players.some((player) => player && isBuiltIn(player));
  return (
    hasOpponentWaiting ||
    games.some(({ id }) => isOnScreen(id)) ||
    SIGN_IN_PAGES.includes(sitePath(location.pathname) ?? '') ||
    Boolean(document.querySelector('[data-stays]'))
  );
}

function check(hasWaited = false) {
  // A tab that nobody sees must not use up the visit.
  if (document.hidden) return;
  // A page that is still loading has yet to say whether it stays.
  if (document.querySelector('main[aria-busy]')) return void (timer ||= setTimeout(checkAgain, LOADING_MS));
  const games = myGames();
  const unvisited = games.filter(({ id }) => !visitedGames().includes(id));
  const arrived = unvisited.find(({ id }) => isOnScreen(id));
  if (arrived) visited.set([arrived.id, ...visitedGames()].slice(0, MOST_REMEMBERED));
  const next = unvisited.find(({ id }) => id !== arrived?.id);
  if (!next) return;
  if (mustStay(games)) announce(next.id);
  else if (openRoomId() && !hasWaited) timer ||= setTimeout(checkAgain, RESULT_SHOWN_MS);
  else {
    lastSentTo = next.id;
    playSound('turn');
    navigate(href(`/r/${next.id}`));
  }
}

function checkAgain() {
  timer = 0;
  check(true);
}

/** @param {string} id */
function announce(id) {
  if (id === lastAnnounced) return;
  lastAnnounced = id;
  playSound('turn');
  toast(t('inbox.board'));
}

/**
 * Names the reader's game, if they have one, in the tournament that the page shows.
 * @type {(game: Game | null | undefined, signal: AbortSignal) => void}
 */
export function setShownGame(game, signal) {
  if (signal.aborted) return;
  shownGame = game;
  signal.addEventListener('abort', forgetShownGame);
  later();
}

/** Names a pupil's game in their class, which calls them away as a tournament's does. @param {typeof classGame} id */
export function setClassGame(id) {
  classGame = id;
  later();
}

const forgetShownGame = () => (shownGame = null);

/** Whether the reader has a game to go to, which they have yet to see. */
export const hasNextGame = () => myGames().some(({ id }) => !visitedGames().includes(id));

/** Says once whether this tab was taken to a game, which may have ended on the way. @param {string} id */
export function wasSentTo(id) {
  const was = lastSentTo === id;
  if (was) lastSentTo = '';
  return was;
}

/** A change of page is told from inside the router, which must finish it before it is asked for the next. */
const later = () => void setTimeout(check);

watch(later);
