import { api, site, stopIfAborted } from '../lib/api.js';
import { fill, h, refill, set } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { navigate, rewriteAddress, setTitle } from '../lib/router.js';
import { describeSetup } from '../setup/describe.js';
import { gameOptions, withDefaults } from '../setup/fields.js';
import { gameTabs } from '../setup/game-tabs.js';
import { MoveList, lastMoves } from '../table/move-list.js';
import { createTable } from '../table/table.js';
import { button, iconButton } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { showError } from '../ui/notices.js';
import { SEATS } from '../ui/seats.js';
import { shareBox } from '../ui/share.js';
import { positionEditor } from './editor.js';
import { evaluation, marksOf } from './evaluation.js';
import { analysisLink, analysisPath, lineInAddress } from './links.js';
import { playOn } from './play-on.js';
import { stepper } from './stepper.js';
import { followTableBuild } from './table-build.js';

export const strings = [
  'setup/strings',
  'setup/strings/fields',
  'table/strings',
  'history/strings/replay',
  'analysis/strings',
];
export const styles = ['games/board.css', 'table/table.css', 'analysis/analysis.css'];

/** Stepping quickly through a game asks the engine only about the position where it stops. */
const DEBOUNCE_MS = 200;

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ signal }) {
  setTitle(t('nav.analysis'));
  const asked = lineInAddress();
  const { line } = asked;
  const { game } = line;
  const names = SEATS.map((seat) => t(`seat.${seat}`));
  /** @type {(route: string, moves: Wire.SeatMove[], signal: AbortSignal) => Promise<any>} */
  const ask = (route, moves, signal) => api('POST', route, { body: { ...line, moves }, repeatable: true, signal });
  /** @type {[Wire.Standing, import('../table/table.js').Table, Record<string, Wire.OptionSpec[]>]} */
  const [first, table, options] = await Promise.all([
    ask('/positions', line.moves.slice(0, asked.ply), signal),
    createTable(game, { signal, onMove: play }),
    gameOptions(),
  ]);
  let standing = first;
  /** @type {Wire.Seat} */
  let near = 0;
  /** @type {import('../games/types.d.ts').Mark[]} */
  let marks = [];
  let work = new AbortController();
  let editing = false;
  signal.addEventListener('abort', () => work.abort());

  const steps = stepper(seek, signal);
  const list = new MoveList(seek);
  const values = h(
    'section.card.stack.tight.evaluation',
    { 'aria-label': t('analysis.values') },
    h('p.muted', t('analysis.working')),
  );
  const playOnButton = button(t('playOn'), () => playOn(line, standing), { icon: 'next' });

  function draw(animate = false) {
    const scene = {
      ...standing,
      names,
      near,
      marks,
      toMove: standing.to_move,
      last: lastMoves(game, line.moves, standing),
    };
    if (animate) table.play(scene);
    else table.show(scene);
    list.show(line.moves, standing.ply);
    playOnButton.disabled = Boolean(standing.result);
  }

  /** @param {Wire.SeatMove} made */
  function play(made) {
    const next = line.moves[standing.ply];
    const same = next?.seat === made.seat && next.move === made.move;
    seek(standing.ply + 1, same ? line.moves : [...line.moves.slice(0, standing.ply), made]);
  }

  /** @param {number} ply */
  function seek(ply, moves = line.moves) {
    if (editing) return;
    work.abort();
    const { signal } = (work = new AbortController());
    steps.show(ply, moves.length);
    set(values, { 'aria-busy': true });
    const arrive = async () => {
      const from = standing.ply;
      if (ply !== from) standing = await ask('/positions', moves.slice(0, ply), signal);
      line.moves = moves;
      marks = [];
      table.catchUp();
      draw(ply === from + 1);
      await new Promise((resume) => setTimeout(resume, DEBOUNCE_MS));
      stopIfAborted(signal);
      rewriteAddress(analysisLink(line, ply));
      if (!(await site()).analysis) return fill(values, h('p.muted', t('analysis.off')));
      await followTableBuild(values, () => ask('/analysis', moves.slice(0, ply), signal), showValues, signal);
    };
    const fail = (/** @type {unknown} */ error) => {
      if (signal.aborted) return;
      const message = h('p.error', { role: 'alert' });
      // A key that is always new, so that each failure is drawn.
      refill(values, Math.random(), () => [message, button(t('retry'), () => seek(ply, moves))]);
      showError(error, message);
    };
    arrive()
      .catch(fail)
      .then(() => signal.aborted || set(values, { 'aria-busy': null }));
  }

  /** @param {Wire.Analysis} analysis */
  function showValues(analysis) {
    refill(values, analysis, () =>
      evaluation(analysis, names, (made) => values.hasAttribute('aria-busy') || play(made)),
    );
    set(values, { 'aria-busy': null });
    marks = marksOf(game, analysis);
    draw();
  }

  async function edit() {
    work.abort();
    const editor = await positionEditor(table, { line, standing, near }, (setup) =>
      navigate(setup ? analysisLink({ ...setup, moves: [] }, 0) : analysisLink(line, standing.ply), {
        replace: !setup,
      }),
    );
    editing = true;
    fill(table.actions);
    fill(steps.element);
    fill(side, heading, editor);
    editor.querySelector('input')?.focus({ preventScroll: true });
  }

  const flip = () => {
    near = near ? 0 : 1;
    draw();
  };
  const share = () => openDialog(t('replay.link'), shareBox(analysisPath(line, standing.ply)));
  const heading = h('h1.visually-hidden', t('nav.analysis'));
  const side = h(
    'div.side',
    heading,
    values,
    h(
      'section.card.stack.tight',
      gameTabs(game, (each) => analysisLink({ game: each, moves: [] }, 0)),
      h(
        'div.heading',
        h('small', describeSetup({ ...line, rules: withDefaults(options[game], line.rules) })),
        iconButton('flip', t('table.flip'), flip),
      ),
      list.element,
    ),
  );
  fill(
    table.actions,
    button(t('editor.title'), edit, { icon: 'sliders' }),
    playOnButton,
    button(t('replay.link'), share, { icon: 'share' }),
  );
  table.addFoot(steps.element);
  seek(standing.ply);
  return h('div.play', table.element, side);
}
