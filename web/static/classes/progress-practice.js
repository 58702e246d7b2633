// The lessons and puzzles on one pupil's progress page.
import { GAMES, gameName, loadGame } from '../games/index.js';
import { h } from '../lib/dom.js';
import { formatTime, language, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';

/** @type {(game: Wire.GameKind, finished: Wire.FinishedLesson[]) => Promise<HTMLElement | null>} */
async function lessonsOf(game, finished) {
  const ids = finished.filter((each) => each.game === game).map(({ lesson }) => lesson);
  if (!ids.length) return null;
  const { lessons } = await (await loadGame(game)).lessons();
  const titles = ids.map((id) => lessons.find((lesson) => lesson.id === id)?.[language].title ?? id);
  return h('a.item', { href: href(`/learn/${game}`) }, h('span', gameName(game), h('small', titles.join(' · '))));
}

/** @param {Wire.PupilPuzzle} puzzle */
const puzzleItem = ({ game, id, difficulty, first_try, tried_at }) =>
  h(
    'a.item',
    { href: href(`/puzzles/${game}/${id}`) },
    h('span', t('progress.puzzle', { game: gameName(game), level: difficulty }), h('small', formatTime(tried_at))),
    h('span.badge', { class: first_try ? 'good' : 'bad' }, t(first_try ? 'progress.solved' : 'progress.missed')),
  );

/** @type {(title: string, items: (HTMLElement | null)[]) => HTMLElement[]} */
function section(title, items) {
  const rows = items.flatMap((item) => (item ? h('li', item) : []));
  return rows.length ? [h('h3', title), h('ul.list', rows)] : [];
}

/** @type {(practice: Wire.PupilPractice, tried: number) => Promise<HTMLElement[]>} */
export async function practiceLists({ lessons, puzzles }, tried) {
  const count = puzzles.length;
  return [
    ...section(t('progress.lessons_finished'), await Promise.all(GAMES.map((game) => lessonsOf(game, lessons)))),
    ...section(count < tried ? t('progress.latest', { count }) : t('progress.puzzles_solved'), puzzles.map(puzzleItem)),
  ];
}
