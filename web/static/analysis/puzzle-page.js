import { DEFAULT_GAME, GAMES, gameName } from '../games/index.js';
import { ApiError, api } from '../lib/api.js';
import { fill, h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate, setTitle } from '../lib/router.js';
import { session, stored } from '../lib/storage.js';
import { describeSetup } from '../setup/describe.js';
import { gameTabs } from '../setup/game-tabs.js';
import { briefly, narrate } from '../table/narration.js';
import { createTable } from '../table/table.js';
import { button, chips } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { today } from '../ui/local-days.js';
import { SEATS } from '../ui/seats.js';
import { shareBox } from '../ui/share.js';
import { playSound } from '../ui/sound.js';
import { analysisLink } from './links.js';
import { puzzleRecord } from './puzzle-record.js';

export const strings = ['setup/strings', 'table/strings', 'analysis/strings', 'analysis/strings/puzzles'];
export const styles = ['games/board.css', 'table/table.css', 'analysis/analysis.css', 'analysis/puzzles.css'];

const DIFFICULTIES = ['1', '2', '3', '4', '5'];
const BY_RATING = 'auto';

const difficulty = stored('difficulty', BY_RATING);

/** One player's moves and misses must not pass to the next on this device. @param {AbortSignal} signal */
function startAgainForNextPlayer(signal) {
  let shownFor = session.get()?.player.id;
  session.watch(() => {
    const player = session.get()?.player.id;
    if (shownFor && player !== shownFor) navigate(location.href, { replace: true });
    shownFor = player;
  }, signal);
}

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params, signal }) {
  const game = GAMES.find((each) => each === (params.game ?? DEFAULT_GAME));
  if (!game) throw new ApiError({ code: 'not_found' });
  const date = today();
  const isDaily = !params.id || params.id === 'daily';
  /** @type {[Wire.Puzzle, import('../table/table.js').Table, Wire.GameList]} */
  const [puzzle, table, offered] = await Promise.all([
    api('GET', `/puzzles/${game}/${params.id ?? 'daily'}`, { query: isDaily ? { date } : {}, signal }),
    createTable(game, { signal, onMove: ({ move }) => attempt(move) }),
    api('GET', '/games', { signal }),
  ]);
  const withPuzzles = GAMES.filter((each) => offered.games.some((offer) => offer.game === each && offer.puzzles));
  const { solution, positions } = puzzle;
  const me = solution[0].seat;
  const path = `/puzzles/${game}/${puzzle.id}`;
  const names = SEATS.map((seat) => t(`seat.${seat}`));
  let ply = 0;
  const record = await puzzleRecord({ game, puzzle: puzzle.id, date, isDaily, signal });
  startAgainForNextPlayer(signal);
  const next = h('div.slot');

  /** @type {(extra?: Partial<import('../table/table.js').Scene>) => import('../table/table.js').Scene} */
  function scene(extra) {
    const standing = positions[ply];
    const done = ply === solution.length;
    const last = solution.slice(Math.max(0, ply - 1), ply);
    const mine = solution[ply]?.seat === me;
    const story = briefly(narrate({ game: table.game, names, me }, last, standing.steps));
    // On a phone, the player's record is below the screen.
    const opening = record.solvedText() || t('puzzle.only');
    return {
      ...standing,
      names,
      me,
      last,
      near: me,
      toMove: done ? [] : standing.to_move,
      legal: SEATS.map((seat) => (mine && seat === me ? standing.legal[seat] : [])),
      result: done ? { winner: me, reason: 'score' } : null,
      headline: done
        ? t('puzzle.solved')
        : mine
          ? t(ply ? 'puzzle.next' : 'puzzle.find', { name: names[me] })
          : t('puzzle.right'),
      detail: done ? t(standing.result ? 'puzzle.over' : 'puzzle.won') : ply ? story : opening,
      shown: () => afterShown(done),
      ...extra,
    };
  }

  /** @param {string} move */
  function attempt(move) {
    if (move !== solution[ply].move) {
      record.miss();
      return table.show(
        scene({
          headline: t('puzzle.wrong', { move }),
          detail: t('puzzle.again'),
          marks: [{ seat: me, move, text: '✕', tone: 'loss' }],
        }),
      );
    }
    ply++;
    // Before the animation, which the player may not wait for.
    if (ply === solution.length) record.solve(solution.filter(({ seat }) => seat === me).map((made) => made.move));
    table.play(scene());
  }

  /**
   * Called once a position is on the board: the other seat answers, or the puzzle ends.
   * @param {boolean} done
   */
  function afterShown(done) {
    if (!done && solution[ply].seat !== me) return attempt(solution[ply].move);
    if (done) playSound('end');
    refill(next, done, () => (done ? button(t('puzzle.another'), another, { kind: 'primary', icon: 'next' }) : help));
  }

  async function another() {
    const query = { difficulty: DIFFICULTIES.find((level) => level === difficulty.get()), after: puzzle.id };
    /** @type {Wire.Puzzle} */
    const { id } = await api('GET', `/puzzles/${game}/next`, { query, signal });
    await navigate(href(`/puzzles/${game}/${id}`));
  }

  const hint = () => {
    if (solution[ply]?.seat !== me) return;
    record.miss();
    table.show(
      scene({
        detail: t('puzzle.answer', { move: solution[ply].move }),
        marks: [{ ...solution[ply], text: '★', tone: 'best' }],
      }),
    );
  };
  const help = button(t('puzzle.help'), hint, { icon: 'eye' });
  const analyse = () => {
    // The analysis shows the winning move.
    if (ply < solution.length) record.miss();
    return navigate(analysisLink({ ...puzzle.setup, moves: solution.slice(0, ply) }, ply));
  };
  const share = () => openDialog(t('puzzle.link'), shareBox(path));
  const title = t(isDaily ? 'puzzle.daily' : 'puzzle.title');
  setTitle(`${title} · ${gameName(game)}`);
  fill(
    table.actions,
    next,
    button(t('analysis.open'), analyse, { icon: 'sliders' }),
    button(t('share.share'), share, { icon: 'share' }),
  );
  table.show(scene());
  return h(
    'div.play',
    table.element,
    h(
      'div.side',
      h(
        'section.card.stack',
        gameTabs(game, (each) => href(`/puzzles/${each}`), withPuzzles),
        h(
          'div.stack.tight',
          h('div.row.spread', h('h1', title), h('span.badge', t('puzzle.level', { level: puzzle.difficulty }))),
          h('small', describeSetup(puzzle.setup)),
        ),
        record.element,
      ),
      h(
        'section.card.stack',
        chips(
          t('puzzle.difficulty'),
          [BY_RATING, ...DIFFICULTIES].map((level) => [level, level === BY_RATING ? t('puzzle.auto') : level]),
          difficulty.get(),
          difficulty.set,
        ),
        button(t('puzzle.another'), another),
      ),
    ),
  );
}
