import { gameName } from '../games/index.js';
import { api } from '../lib/api.js';
import { fill, h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { setTitle } from '../lib/router.js';
import { describeSetup } from '../setup/describe.js';
import { MoveList, lastMoves } from '../table/move-list.js';
import { createTable } from '../table/table.js';
import { button } from '../ui/controls.js';
import { confirmAction } from '../ui/dialog.js';
import { showError } from '../ui/notices.js';
import { SEATS } from '../ui/seats.js';
import { localGame } from './saved-game.js';

export const strings = ['setup/strings', 'table/strings', 'local/strings'];
export const styles = ['games/board.css', 'table/table.css'];

/**
 * Two people on one device.
 * @param {import('../lib/router.js').PageContext} context
 */
export async function render({ signal }) {
  const { game, rules, start } = localGame.get();
  let { moves } = localGame.get();
  const names = SEATS.map((seat) => t(`seat.${seat}`));
  /** @type {Wire.Seat} */
  let near = 0;
  /** @type {Wire.Standing} */
  let standing;
  let busy = false;
  const table = await createTable(game, { signal, onMove: (move) => goTo([...moves, move], true).catch(showError) });
  const list = new MoveList();
  const ending = h('div.slot');
  const undo = button(
    t('local.undo'),
    () => goTo(moves.slice(0, -Math.max(1, lastMoves(game, moves, standing).length))),
    { icon: 'undo' },
  );

  /** @param {Wire.SeatMove[]} line */
  async function goTo(line, animate = false) {
    if (busy) return;
    busy = true;
    standing = await api('POST', '/positions', {
      body: { game, rules, start, moves: line },
      repeatable: true,
      signal,
    }).finally(() => (busy = false));
    moves = line;
    localGame.set({ game, rules, start, moves, over: Boolean(standing.result) });
    draw(animate);
  }

  function draw(animate = false) {
    const { to_move: toMove, steps, result } = standing;
    const [chooser] = toMove;
    const secret = moves.length > 0 && !steps.length;
    const shown = () => {
      list.show(secret ? moves.slice(0, -1) : moves);
      const last = result
        ? button(t('local.again'), () => goTo([]), { kind: 'primary', icon: 'first' })
        : button(t('local.restart'), restart, { icon: 'first' });
      refill(ending, Boolean(result), () => last);
    };
    const scene = {
      ...standing,
      names,
      near,
      toMove: toMove.slice(0, 1),
      legal: SEATS.map((seat) => (seat === chooser ? standing.legal[seat] : [])),
      last: lastMoves(game, moves, standing),
      detail: toMove.length > 1 ? t('local.secret', { name: names[1 - chooser] }) : undefined,
      shown,
    };
    if (animate) table.play(scene);
    else table.show(scene);
    undo.disabled = !moves.length;
    fill(table.cover);
    if (secret && animate) passDevice(names[chooser]);
  }

  /**
   * Takes the focus and the pointer off the pit just chosen, which would give it away.
   * @param {string} name
   */
  function passDevice(name) {
    const resume = () => {
      fill(table.cover);
      table.focus();
    };
    const ready = button(t('local.ready', { name }), resume, { kind: 'primary' });
    fill(table.cover, h('div.card.stack', h('h2', t('local.pass', { name })), h('p.muted', t('local.hidden')), ready));
    ready.focus();
  }

  const flip = () => {
    near = near ? 0 : 1;
    draw();
  };
  const restart = async () => {
    if (await confirmAction(t('local.restart.title'), t('local.restart.text'), t('local.restart'))) await goTo([]);
  };
  fill(table.actions, undo, button(t('local.flip'), flip, { icon: 'flip' }), ending);
  await goTo(moves);
  setTitle(`${gameName(game)} · ${t('local.title')}`);
  return h(
    'div.play',
    table.element,
    h(
      'div.side',
      h(
        'section.card.stack.tight',
        h('h1', gameName(game)),
        h(
          'small',
          [t('local.title'), describeSetup({ game, rules })].filter(Boolean).join(' · '),
          ' · ',
          h('a', { href: href(`/learn/${game}`) }, t('table.learn')),
        ),
        list.element,
      ),
    ),
  );
}
