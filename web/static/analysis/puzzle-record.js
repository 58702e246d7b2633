// What is remembered of the player at a puzzle: it notes their tries, and shows their rating and streak.
import { ApiError, api, backoff, ensureSession } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { locale, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { session, stored } from '../lib/storage.js';
import '../outbox/practice-sender.js';
import { NOBODY, add, handOver, markDelayed, waiting, watch } from '../outbox/practice.js';
import { ratingText } from '../ui/accounts.js';

/** The paths of the puzzles that the first release saw solved here at the first try. It didn't note by whom. */
const solvedOnDevice = stored('solved', /** @type {string[]} */ ([]));

/** @type {(game: Wire.GameKind, puzzle: string, date: string, signal: AbortSignal) => Promise<Wire.PuzzleRecord | null>} */
async function fetchRecord(game, puzzle, date, signal) {
  if (!session.get()) return null;
  // The puzzle can be played without it.
  return api('GET', `/me/puzzles/${game}`, { query: { puzzle, date }, signal }).catch(() => null);
}

/** @param {Wire.PuzzleAttempt} attempt */
function verdictText({ solved, first_try, rating_change }) {
  const change = rating_change.toLocaleString(locale, { signDisplay: 'exceptZero' });
  const verdict = t(first_try ? 'puzzle.firstTry' : solved ? 'puzzle.laterTry' : 'puzzle.missed');
  return [verdict, ' ', t('puzzle.change', { change })];
}

/** @param {Wire.PuzzleRecord} record */
function figures({ rating, provisional, streak, best_streak, tried, first_tries }) {
  const figure = (/** @type {string} */ name, /** @type {string | number} */ value) =>
    h('div', h('dt', name), h('dd', value));
  return h(
    'dl.puzzle-figures',
    figure(t('puzzle.rating'), ratingText({ rating, provisional })),
    figure(t('puzzle.streak', { best: best_streak }), streak),
    figure(t('puzzle.firstTries'), `${first_tries}/${tried}`),
  );
}

/** @type {(game: Wire.GameKind, daily: Wire.PuzzleAttempt | null | undefined) => HTMLElement} */
const dailyLink = (game, daily) =>
  h(
    'div.row.spread',
    h('a', { href: href(`/puzzles/${game}`) }, t('puzzle.daily')),
    daily?.solved && h('span.badge.good', t('puzzle.done')),
  );

/**
 * @param {{ game: Wire.GameKind, puzzle: string, date: string, isDaily: boolean, signal: AbortSignal }} shown `date` is
 * the day on which the page was opened, so a daily puzzle that is solved just after midnight still counts.
 */
export async function puzzleRecord({ game, puzzle, date, isDaily, signal }) {
  const status = h('p.puzzle-verdict', { role: 'status' });
  const details = h('div.stack.tight');
  const unsent = (/** @type {string | undefined} */ player = undefined) =>
    waiting(player).find((entry) => entry.game === game && entry.puzzle === puzzle);
  /** @type {Wire.PuzzleRecord | null} */
  let record = null;
  let latest = 0;
  let missed = false;

  function draw() {
    const earlier = solvedOnDevice.get();
    const wasSolvedHere = earlier.includes(`/puzzles/${game}/${puzzle}`);
    if (unsent()?.isDelayed) fill(status, t('puzzle.unsent'));
    else if (record?.attempt) fill(status, verdictText(record.attempt));
    else fill(status, t(wasSolvedHere ? 'puzzle.solvedHere' : 'puzzle.untried'));
    fill(
      details,
      record && figures(record),
      !isDaily && dailyLink(game, record?.daily),
      earlier.length > 0 && h('small', t('puzzle.count', { count: earlier.length })),
    );
  }

  async function load() {
    const asked = ++latest;
    const answer = await fetchRecord(game, puzzle, date, signal);
    if (asked !== latest) return;
    record = answer ?? record;
    draw();
  }

  /** A try needs a player, so the first one makes a guest. */
  async function becomePlayer(failures = 0) {
    if (signal.aborted || session.get() || !unsent(NOBODY)) return;
    try {
      const { player } = await ensureSession();
      const tried = waiting(NOBODY).filter((entry) => entry.puzzle);
      handOver(tried, player.id);
    } catch (error) {
      const entry = unsent(NOBODY);
      if (entry) markDelayed(entry);
      if (error instanceof ApiError && error.mayPassLater)
        setTimeout(becomePlayer, backoff(failures + 1), failures + 1);
    }
  }

  /** @param {string[]} [moves] */
  function note(moves) {
    add({ game, puzzle, attempt: { missed, moves, date } });
    becomePlayer();
  }

  watch(() => (unsent() ? draw() : load()), signal);
  // Another device may have tried it meanwhile.
  document.addEventListener('visibilitychange', () => document.hidden || load(), { signal });
  becomePlayer();
  await load();
  draw();
  return {
    element: h('div.stack.tight', status, details),
    /** What to say of a puzzle that the player has solved already. */
    solvedText: () => record?.attempt?.solved && t(record.attempt.first_try ? 'puzzle.firstTry' : 'puzzle.laterTry'),
    /** For a wrong move, and for any help. */
    miss() {
      if (missed) return;
      missed = true;
      note();
    },
    /** Takes the solver's own moves. */
    solve: note,
  };
}
