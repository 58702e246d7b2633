// Pairs a class, or some of it, for one game each.
import { lineInAddress } from '../analysis/links.js';
import { DEFAULT_GAME, loadBoard } from '../games/index.js';
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { loadPart, navigate } from '../lib/router.js';
import { session, stored } from '../lib/storage.js';
import { describeSetup } from '../setup/describe.js';
import { fairStartField } from '../setup/fair-start.js';
import { clockField, gameChips, gameOptions, rulesFields, withDefaults } from '../setup/fields.js';
import { isMe } from '../ui/accounts.js';
import { button, checkbox, chips, form } from '../ui/controls.js';
import { confirmAction } from '../ui/dialog.js';
import { showError, toast } from '../ui/notices.js';
import { SEATS } from '../ui/seats.js';
import { attendanceList } from './attendance.js';
import { activePupils, fetchClass } from './calls.js';
import { classHeader } from './header.js';
import { pairsField } from './pairs.js';
import { signInFirst } from './sign-in-first.js';

export const strings = ['setup/strings', 'setup/strings/fields', 'classes/strings'];
export const styles = ['games/board.css', 'classes/classes.css'];

/** The last games that were started here. A position is for one time only. */
const remembered = stored('friendly', {
  game: DEFAULT_GAME,
  rules: /** @type {Wire.Line['rules']} */ ({}),
  clock: /** @type {Wire.Clock | null} */ (null),
});

/** The fragment may give a setup, as the analysis board writes it. @param {import('../lib/router.js').PageContext} context */
export async function render({ params: { id }, signal }) {
  if (!session.get()) return signInFirst();
  const [klass, options] = await Promise.all([fetchClass(id, signal), gameOptions()]);
  let { clock } = remembered.get();
  /** @type {Wire.Line} */
  let setup = location.hash.includes('game=') ? lineInAddress().line : remembered.get();
  const ruleFields = h('div');
  const preview = h('div.slot');
  const fair = fairStartField(false);

  const edit = async () => {
    const { editPosition } = await loadPart(() => import('./position.js'));
    change((await editPosition(setup, page, signal)) ?? setup);
    editButton.focus();
  };
  const editButton = button(t('friendly.position'), edit, { icon: 'sliders' });
  const reset = () => {
    change({ ...setup, start: null, moves: [] });
    editButton.focus();
  };
  const resetButton = button(t('friendly.position.usual'), reset, { kind: 'quiet' });

  /** @param {Wire.Line} next */
  function change({ game, rules, start, moves = [] }) {
    setup = { game, rules, start, moves };
    const isSet = Boolean(start) || moves.length > 0;
    const fields = rulesFields(game, options[game], rules ?? {}, (chosen) =>
      fair.follow(Object.assign(setup, { rules: chosen })),
    );
    // The rules decide the size of the board, so a position's rules are changed in the editor.
    const described =
      isSet && describeSetup({ game, start, given_moves: moves.length, rules: withDefaults(options[game], rules) });
    fill(ruleFields, described ? h('small', described) : h('details', h('summary', t('friendly.rules')), fields));
    resetButton.hidden = !isSet;
    fair.follow(setup);
    fill(preview, isSet && positionPreview(setup, signal));
  }
  change(setup);

  const attendance = attendanceList(klass);
  const me = klass.teachers.filter(isMe);
  let takesOddOne = false;
  const byLot = h(
    'div',
    attendance.element,
    checkbox(t('friendly.odd'), false, (on) => (takesOddOne = on)),
  );
  const drawn = () => {
    const present = attendance.present();
    return takesOddOne && present.length % 2 ? [...present, ...me.map((teacher) => teacher.id)] : present;
  };
  const chosen = pairsField([...activePupils(klass), ...me.map((player) => ({ player, label: t('friendly.me') }))]);
  chosen.element.hidden = true;
  /** @param {string} how */
  const choosePairing = (how) => {
    byLot.hidden = how !== 'lot';
    chosen.element.hidden = how === 'lot';
  };
  const refusal = h('p.error', { role: 'alert' });
  const start = async () => {
    const who = chosen.element.hidden ? { players: drawn() } : { pairs: chosen.pairs() };
    const isEnough = who.players ? who.players.length > 1 : who.pairs.length > 0;
    fill(refusal, !isEnough && t('friendly.tooFew'));
    if (!isEnough || !(await confirmIfPlaying(id, who.players ?? who.pairs.flat(), signal))) return;
    const body = { ...setup, fair_start: fair.isChosen(), clock, ...who };
    /** @type {Wire.FriendlyGames} */
    const { games, left_over } = await api('POST', `/classes/${id}/games`, { body, idempotencyKey: true });
    remembered.set({ game: setup.game, rules: setup.rules, clock });
    const mine = games.find(({ players }) => players.some(isMe));
    await navigate(href(mine ? `/r/${mine.id}` : `/c/${id}`), { replace: true });
    const names = left_over.map(({ name }) => name).join(', ');
    toast(`${t('friendly.started', { count: games.length })} ${names && t('friendly.leftOver', { names })}`);
  };
  const fields = form(
    start,
    h('h2', t('friendly.title')),
    gameChips(t('friendly.game'), setup.game, (game) => change({ game })),
    clockField(clock, (chosenClock) => (clock = chosenClock)),
    h('div.stack.tight', preview, h('div.row', editButton, resetButton), ruleFields),
    fair.element,
    chips(
      t('friendly.who'),
      ['lot', 'pairs'].map((how) => [how, t(`friendly.who.${how}`)]),
      'lot',
      choosePairing,
    ),
    byLot,
    chosen.element,
    refusal,
    h('button.primary', t('friendly.start')),
  );
  const page = h('div.page.class', classHeader(klass, 'lesson'), h('div.card', fields));
  return page;
}

/**
 * Asks first if any of these players has an unfinished friendly game, since a new pairing ends none that is under way.
 * @type {(id: string, chosen: string[], signal: AbortSignal) => Promise<boolean>}
 */
async function confirmIfPlaying(id, chosen, signal) {
  /** @type {Wire.ClassGames} */
  const { games } = await api('GET', `/classes/${id}/games`, { signal });
  const seated = games.filter(({ friendly }) => friendly).flatMap(({ players }) => players.map((player) => player?.id));
  const count = chosen.filter((player) => seated.includes(player)).length;
  return !count || confirmAction(t('friendly.title'), t('friendly.again.asks', { count }), t('friendly.again'));
}

/** @type {(setup: Wire.Line, signal: AbortSignal) => HTMLElement} */
function positionPreview(line, signal) {
  const names = SEATS.map((seat) => t(`seat.${seat}`));
  const pane = h('div.position', { inert: true });
  const caption = h('figcaption');
  const draw = async () => {
    // The server checks a position that came in the address, and fills in what a start may leave out.
    /** @type {[Wire.Standing, import('../games/types.d.ts').Board]} */
    const [{ position, to_move }, board] = await Promise.all([
      api('POST', '/positions', { body: line, repeatable: true, signal }),
      loadBoard(line.game, { signal }),
    ]);
    pane.append(board.element);
    board.show({ position, near: 0, names });
    const name = names[to_move[0] ?? 0];
    fill(caption, to_move.length > 1 ? t('friendly.position.both') : t('friendly.position.mover', { name }));
  };
  draw().catch((error) => showError(error, caption));
  return h('figure', pane, caption);
}
