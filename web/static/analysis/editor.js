import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { gameOptions, rulesFields, withDefaults } from '../setup/fields.js';
import { narrator } from '../table/narration.js';
import { button, chips, form } from '../ui/controls.js';
import { SEATS } from '../ui/seats.js';

/**
 * A card that turns the table into a position editor, until `done` is given a setup that the server accepts, or none.
 * It is given none if nothing was changed, so that the game keeps what a start can't hold.
 * @param {import('../table/table.js').Table} table
 * @param {{ line: Wire.Line, standing: Wire.Standing, near: Wire.Seat }} from
 * @param {(setup?: Wire.Line) => unknown} done
 * @param {string} [doneLabel]
 */
export async function positionEditor(table, from, done, doneLabel = t('editor.done')) {
  const { game } = table;
  const [allOptions, { editor }] = await Promise.all([gameOptions(), table.record.editor()]);
  const options = allOptions[game];
  const names = SEATS.map((seat) => t(`seat.${seat}`));
  const words = narrator({ game, names });
  const tools = editor.tools(names, words);
  let [[tool]] = tools;
  let rules = withDefaults(options, from.line.rules);
  let position = editor.copy(from.standing.position);
  let seat = from.standing.to_move[0] ?? 0;
  const snapshot = () => JSON.stringify([position, seat, Object.entries(rules).sort()]);
  /** The snapshot from before any edit. Null after a reset to the usual start. @type {string | null} */
  let untouched = snapshot();
  /** The usual start's board, once known. That start may be a race, which no position can stand for. */
  let usual = from.line.start || from.standing.ply ? null : JSON.stringify(position);
  const isUsual = () => JSON.stringify(position) === usual && seat === 0;
  const keepsAll = () => snapshot() === untouched || isUsual();
  const losses = h('div.notice.losses');
  const fields = h('div.row');

  const draw = () =>
    table.show({
      position,
      names,
      near: from.near,
      toMove: [seat],
      edit,
      headline: t('editor.title'),
      // On a phone the note is below the board.
      detail: t(losses.hidden || keepsAll() ? 'editor.how' : 'editor.loses.short'),
    });

  /** @param {Wire.Standing} standing */
  function tellLosses(standing) {
    const items = editor.losses(standing, rules).map((sentence) => h('li', sentence));
    losses.hidden = !items.length;
    fill(losses, h('p', t('editor.loses')), h('ul', items));
  }

  /** @param {number} place */
  function edit(place) {
    editor.apply(position, place, tool);
    draw();
  }

  /** @param {Wire.Position} next */
  function replace(next) {
    position = next;
    fill(fields, editor.fields?.(position, names, words, draw));
    fields.hidden = !editor.fields;
    draw();
  }

  async function reset() {
    /** @type {Wire.Standing} */
    const standing = await api('POST', '/positions', { body: { game, rules }, repeatable: true });
    replace(editor.copy(standing.position));
    usual = JSON.stringify(position);
    untouched = null;
    tellLosses(standing);
    draw();
  }

  const clear = () => replace(editor.empty(position));

  async function finish() {
    if (snapshot() === untouched) return done();
    const setup = { game, rules, start: isUsual() ? null : { position, seat } };
    await api('POST', '/positions', { body: setup, repeatable: true });
    return done(setup);
  }

  /** @param {typeof rules} changed */
  function changeRules(changed) {
    const keepsBoard = editor.boardRules.every((name) => changed[name] === rules[name]);
    rules = changed;
    if (!keepsBoard) restart.click();
  }

  const restart = button(t('editor.reset'), reset);
  /** @type {import('../ui/controls.js').Choice[]} */
  const seats = [
    ['0', names[0]],
    ['1', names[1]],
  ];
  replace(position);
  tellLosses(from.standing);
  return h(
    'section.card',
    form(
      finish,
      losses,
      chips(t('editor.tool'), tools, tool, (chosen) => (tool = chosen)),
      chips(t('editor.mover'), seats, String(seat), (chosen) => {
        seat = chosen === '1' ? 1 : 0;
        draw();
      }),
      fields,
      h('div.row', button(t('editor.clear'), clear), restart),
      h('details', h('summary', t('editor.rules')), rulesFields(game, options, rules, changeRules)),
      h(
        'div.row',
        h('button.primary', doneLabel),
        button(t('cancel'), () => done()),
      ),
    ),
  );
}
