// Takes a pupil to what their class does. It is loaded for pupils only, and then runs on every page.
import { rooms, watch } from '../inbox/model.js';
import { setClassGame } from '../inbox/next-board.js';
import { lastSeen } from '../lib/last-seen.js';
import { href, openRoomId, sitePath } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { myClass, refreshMyClass } from '../players/my-class.js';
import { poll } from '../ui/poll.js';

export const strings = ['inbox/strings'];

const REFRESH_MS = 3000;

/** A pupil is led to each tournament once, so that they can leave it again. */
const visitedTournament = lastSeen('classTournament');

/** The class's latest game that this tab has heard of. */
let lastGame = '';

/** Where the class's game or tournament is, if it has one. @param {Wire.MyClass | null} answer */
export function activityPath(answer) {
  if (answer?.room) return `/r/${answer.room}`;
  return answer?.tournament && answer.tournament.status !== 'finished' ? `/t/${answer.tournament.id}` : null;
}

/** Whether the page is one at which a pupil waits. From the others, only a game calls them away. */
function isWaiting() {
  const room = openRoomId();
  if (room) return room === lastGame && rooms.get(room)?.status !== 'playing';
  return /^\/(class|t\/[^/]+)$/.test(sitePath(location.pathname) ?? '');
}

async function refresh() {
  const answer = await refreshMyClass();
  lastGame = answer?.room ?? lastGame;
  setClassGame(answer?.room);
  // Whoever plays in a tournament needs no leading to it.
  const playedIn = answer?.room && rooms.get(answer.room)?.tournament;
  if (playedIn) visitedTournament.set(playedIn);
  return answer;
}

/** Goes to what the class is doing, or else to the pupil's own page. @param {Wire.MyClass | null} answer */
export function goToActivity(answer, replace = false) {
  if (answer?.tournament) visitedTournament.set(answer.tournament.id);
  const path = activityPath(answer) ?? '/class';
  return sitePath(location.pathname) === path ? undefined : navigate(href(path), { replace });
}

/** Asks what the class is doing, and leads a pupil who is waiting to it. */
export async function followClass() {
  const answer = await refresh();
  const isNewTournament = activityPath(answer) && !answer?.room && visitedTournament.get() !== answer?.tournament?.id;
  if (isNewTournament && isWaiting()) await goToActivity(answer);
}

poll(async () => myClass() && isWaiting() && followClass(), REFRESH_MS, new AbortController().signal);

// The inbox tells of a new game at once, so the other pages need no polling.
let knownGames = '';
watch(() => {
  const games = String([...rooms.values()].filter(({ status }) => status === 'playing').map(({ id }) => id));
  if (games === knownGames) return;
  knownGames = games;
  if (myClass()) refresh().catch(() => (knownGames = ''));
});
