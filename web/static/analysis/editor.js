import { SEATS } from '../games/index.js';
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button, chips, field, form } from '../ui/controls.js';
import { gameOptions, rulesFields, withDefaults } from '../setup/fields.js';

/**
 * What each tool makes of a hole's count.
 * @type {Record<string, (count: number) => number>}
 */
const SEED_TOOLS = {
  '+1': (count) => count + 1,
  '+5': (count) => count + 5,
  '−1': (count) => Math.max(0, count - 1),
  0: () => 0,
};

/**
 * A card that turns the table into a position editor, until `done` is given a setup that the server accepts, or none.
 * @param {import('../table/table.js').Table} table
 * @param {{ rules: Wire.Line['rules'], position: Wire.Position, seat: Wire.Seat, near: Wire.Seat }} from
 * @param {(setup?: Wire.Line) => unknown} done
 */
export async function positionEditor(table, from, done) {
  const { game } = table;
  const options = (await gameOptions())[game];
  const names = SEATS.map((seat) => t(`seat.${seat}`));
  let [rules, position, seat] = [withDefaults(options, from.rules), plain(from.position), from.seat];
  /** Whether this is still the usual start, which for Sungka is a race that no position can stand for. */
  let usual = false;
  let tool = 'pits' in position ? '+1' : '0';
  const toPlace = h('div.row');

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

  /** @param {number} place */
  function edit(place) {
    usual = false;
    if ('pits' in position) {
      const [owner, pit] = [Math.floor(place / (position.pits[0].length + 1)), place % (position.pits[0].length + 1)];
      const [row, at] = pit < position.pits[0].length ? [position.pits[owner], pit] : [position.stores, owner];
      row[at] = SEED_TOOLS[tool](row[at]);
    } else {
      const { board } = position;
      position.board = board.slice(0, place) + (board[place] === tool ? '.' : tool) + board.slice(place + 1);
    }
    draw();
  }

  /** @param {Wire.Position} next */
  function replace(next) {
    position = next;
    const counts = 'to_place' in next ? next.to_place : [];
    const counter = (/** @type {number} */ count, /** @type {number} */ owner) => {
      const change = () => {
        [counts[owner], usual] = [input.valueAsNumber || 0, false];
        draw();
      };
      const input = h('input', { type: 'number', min: 0, max: 6, value: count, oninput: change });
      return field(t('editor.toPlace', { name: names[owner] }), input);
    };
    fill(toPlace, counts.map(counter));
    toPlace.hidden = !counts.length;
    draw();
  }

  async function reset() {
    /** @type {Wire.Standing} */
    const standing = await api('POST', '/positions', { body: { game, rules }, repeatable: true });
    usual = true;
    replace(plain(standing.position));
  }

  function clear() {
    usual = false;
    replace(
      'pits' in position
        ? { pits: position.pits.map((row) => row.map(() => 0)), stores: [0, 0] }
        : { board: position.board.replace(/./g, '.'), to_place: [0, 0] },
    );
  }

  async function finish() {
    const setup = { game, rules, start: usual && seat === 0 ? null : { position, seat } };
    await api('POST', '/positions', { body: setup, repeatable: true });
    await done(setup);
  }

  /** @param {typeof rules} changed */
  function changeRules(changed) {
    const keepsBoard = ['pits', 'seeds', 'setup'].every((name) => changed[name] === rules[name]);
    rules = changed;
    if (!keepsBoard) restart.click();
  }

  const restart = button(t('editor.reset'), reset);
  /** @type {import('../ui/controls.js').Choice[]} */
  const seats = [
    ['0', names[0]],
    ['1', names[1]],
  ];
  const tools =
    'pits' in position
      ? ['+1', '+5', '−1', '0'].map(
          (name) => /** @type {[string, string]} */ ([name, name === '0' ? t('editor.empty') : name]),
        )
      : seats;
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
      toPlace,
      h('div.row', button(t('editor.clear'), clear), restart),
      h('details', h('summary', t('editor.rules')), rulesFields(game, options, rules, changeRules)),
      h(
        'div.row',
        h('button.primary', t('editor.done')),
        button(t('cancel'), () => done()),
      ),
    ),
  );
}

/**
 * A copy with only what a start may hold.
 * @type {(position: Wire.Position) => Wire.Position}
 */
const plain = (position) => JSON.parse(JSON.stringify(position, ['pits', 'stores', 'board', 'to_place']));
