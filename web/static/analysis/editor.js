import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { gameOptions, rulesFields, withDefaults } from '../setup/fields.js';
import { narrator } from '../table/narration.js';
import { button, chips, form } from '../ui/controls.js';
import { SEATS } from '../ui/seats.js';

/**
 * A card that turns the table into a position editor, until `done` is given a setup that the server accepts, or none.
 * @param {import('../table/table.js').Table} table
 * @param {{ rules: Wire.Line['rules'], position: Wire.Position, seat: Wire.Seat, near: Wire.Seat }} from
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
  let rules = withDefaults(options, from.rules);
  let position = editor.copy(from.position);
  let seat = from.seat;
  /** Whether this is still the usual start, which may be a race that no position can stand for. */
  let usual = false;
  const fields = h('div.row');

  const draw = () =>
    table.show({
      position,
      names,
      near: from.near,
      toMove: [seat],
      edit,
      headline: t('editor.title'),
      detail: t('editor.how'),
    });

  function edited() {
    usual = false;
    draw();
  }

  /** @param {number} place */
  function edit(place) {
    editor.apply(position, place, tool);
    edited();
  }

  /** @param {Wire.Position} next */
  function replace(next) {
    position = next;
    fill(fields, editor.fields?.(position, names, words, edited));
    fields.hidden = !editor.fields;
    draw();
  }

  async function reset() {
    /** @type {Wire.Standing} */
    const standing = await api('POST', '/positions', { body: { game, rules }, repeatable: true });
    usual = true;
    replace(editor.copy(standing.position));
  }

  function clear() {
    usual = false;
    replace(editor.empty(position));
  }

  async function finish() {
    const setup = { game, rules, start: usual && seat === 0 ? null : { position, seat } };
    await api('POST', '/positions', { body: setup, repeatable: true });
    await done(setup);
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
  return h(
    'section.card',
    form(
      finish,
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
