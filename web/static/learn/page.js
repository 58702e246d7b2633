import { DEFAULT_GAME, GAMES, gameName, loadBoard, loadGame, loadedGame } from '../games/index.js';
import { Tempo } from '../games/tempo.js';
import { ApiError, api } from '../lib/api.js';
import { fill, h, refill, set, uniqueId } from '../lib/dom.js';
import { language, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { setTitle } from '../lib/router.js';
import { add, currentPlayer } from '../outbox/practice.js';
import { gameTabs } from '../setup/game-tabs.js';
import { narrate } from '../table/narration.js';
import { iconButton } from '../ui/controls.js';
import { showError } from '../ui/notices.js';
import { claimQuestion, followFinished, unclaimedLessons } from './finished.js';

export const strings = ['table/strings', 'learn/strings'];
export const styles = ['games/board.css', 'learn/learn.css'];

/** How long the board shows what a wrong try did, before it is set up again. */
const MISS_SHOWN_MS = 900;

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params, signal }) {
  const game = GAMES.find((each) => each === (params.game ?? DEFAULT_GAME));
  if (!game) throw new ApiError({ code: 'not_found' });
  const title = t('learn.title', { game: gameName(game) });
  setTitle(title);
  const { introduction, lessons } = await (await loadGame(game)).lessons();
  const badges = lessons.map(() => h('span.badge.good', t('learn.finished')));
  const count = h('small');
  const question = h('div.slot');
  /** @param {Set<string>} finished */
  function showFinished(finished) {
    lessons.forEach(({ id }, at) => (badges[at].hidden = !finished.has(id)));
    fill(count, t('learn.count', { count: lessons.filter(({ id }) => finished.has(id)).length, all: lessons.length }));
    const unclaimed = unclaimedLessons().length;
    refill(question, unclaimed, () => unclaimed > 0 && claimQuestion(unclaimed));
  }
  followFinished(game, showFinished, signal);
  return h(
    'div.page.learn',
    gameTabs(game, (each) => href(`/learn/${each}`)),
    h('div.stack.tight', h('h1', title), h('p.lead', introduction[language]), count),
    question,
    await Promise.all(lessons.map((lesson, at) => lessonCard(game, lesson, badges[at], signal))),
    h(
      'div.row.center',
      h('a.button.primary', { href: href('/', { game }) }, t('learn.play', { game: gameName(game) })),
    ),
  );
}

/** @type {(game: Wire.GameKind, lesson: import('../games/types.d.ts').Lesson, badge: HTMLElement, signal: AbortSignal) => Promise<HTMLElement>} */
async function lessonCard(game, lesson, badge, signal) {
  const { line, goal } = lesson;
  const words = lesson[language];
  const { beats, shape, lessonAspectRatio } = loadedGame(game);
  /** @type {(...moves: Wire.SeatMove[]) => Promise<Wire.Standing>} */
  const after = (...moves) =>
    api('POST', '/positions', {
      body: { ...line, game, moves: [...(line.moves ?? []), ...moves] },
      repeatable: true,
      signal,
    });
  const [start, board] = await Promise.all([
    after(),
    loadBoard(game, { signal, onMove: (move) => attempt(move).catch(fail) }),
  ]);
  const id = uniqueId();
  const task = h('p', { role: 'status' });
  const feedback = h('div.task', task, iconButton('undo', t('retry'), reset));
  /** @type {Tempo | undefined} */
  let tempo;
  let tries = 0;

  const showStart = () => board.show({ position: start.position, legal: [start.legal[0], []] });

  /** @type {(outcome: 'done' | 'missed' | null, ...text: import('../lib/dom.js').Children) => void} */
  function say(outcome, ...text) {
    set(feedback, { 'data-outcome': outcome });
    fill(task, h('b', t(`learn.${outcome ?? 'try'}`)), ' ', text);
  }

  function reset() {
    tries++;
    tempo?.skip();
    showStart();
    say(null, words.task);
  }

  /** @param {unknown} error */
  function fail(error) {
    showError(error);
    reset();
  }

  /** @param {Wire.SeatMove} move */
  async function attempt(move) {
    const thisTry = ++tries;
    const player = currentPlayer();
    board.show({ position: start.position, chosen: move });
    const { position, steps } = await after(move);
    const last = [...(line.moves ?? []), move];
    if (thisTry !== tries) return;
    board.show({ position: start.position, last });
    tempo = new Tempo(steps, beats);
    const isAnimated = !tempo.skipped;
    await board.play(steps, tempo);
    if (thisTry !== tries) return;
    board.show({ position, last });
    const story = narrate({ game, names: [t('seat.0'), t('seat.1')], me: 0 }, last, steps).join(' ');
    if (!goal || steps.some(({ step }) => step === goal)) {
      if (player === currentPlayer()) add({ game, lesson: lesson.id });
      return say('done', story);
    }
    say('missed', story, ' ', h('b', t('learn.try')), ' ', words.task);
    if (isAnimated) await new Promise((resume) => setTimeout(resume, MISS_SHOWN_MS));
    if (thisTry === tries) showStart();
  }

  board.element.addEventListener('click', () => tempo?.skip(), true);
  const stage = h('div.small-board', { 'data-shape': shape }, board.element);
  if (lessonAspectRatio) stage.style.setProperty('--aspect-ratio', String(lessonAspectRatio));
  reset();
  return h(
    'section.card.lesson',
    { 'aria-labelledby': id },
    h('div.stack.tight', h('div.row.spread', h('h2', { id }, words.title), badge), h('p', words.text)),
    stage,
    feedback,
  );
}
