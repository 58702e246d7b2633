// Words for the server's doubts, each with the cells that it points at.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';

/** @typedef {{ line: number, column: number }} Place */
/** @typedef {Place & { text: string }} Pointer */

/** The choosers above the grid settle these, so they need no pointers. */
const ABOUT_THE_FILE = ['columns', 'one_line', 'encoding', 'other_sheets'];
const FIRST_POINTERS = 4;
/** More than these in a column with no tick are told of as that column. */
const MOST_CELLS_OF_COLUMN = 3;

/** @type {(list: Wire.ClassList, show: (place: Place) => void) => HTMLElement[]} */
export function doubtNotices(list, show) {
  const link = (/** @type {Pointer} */ pointer) =>
    h('button.quiet', { type: 'button', onclick: () => show(pointer) }, h('span', pointer.text));
  return list.doubts.map((doubt) => {
    const all = ABOUT_THE_FILE.includes(doubt) ? [] : pointers(list, doubt);
    const links = h('div.row', all.slice(0, FIRST_POINTERS).map(link));
    const rest = all.slice(FIRST_POINTERS);
    const showRest = () => {
      const added = rest.map(link);
      more.replaceWith(...added);
      added[0].focus();
    };
    const more = h('button.quiet', { type: 'button', onclick: showRest }, t('classlist.more', { count: rest.length }));
    if (rest.length) links.append(more);
    return h('div.notice', { 'data-doubt': doubt }, h('p', t(`classlist.doubt.${doubt}`)), links);
  });
}

/**
 * Single cells come before whole columns: a pupil who was missed matters more than a column of parents.
 * @type {(list: Wire.ClassList, doubt: Wire.Doubt) => Pointer[]}
 */
function pointers({ grid, columns }, doubt) {
  const rows = new Map(grid.rows.map((row) => [row.line, row.cells]));
  const blockOf = (/** @type {number} */ column) => grid.blocks.find((block) => block.includes(column));
  /** One pointer serves all the parts of a name. @type {Map<string, Pointer>} */
  const single = new Map();
  /** @type {Pointer[]} */
  const whole = [];
  for (const { column, lines } of grid.doubted.filter((cells) => cells.doubt === doubt)) {
    const block = blockOf(column);
    if (!block && lines.length > MOST_CELLS_OF_COLUMN) {
      whole.push({ line: lines[0], column, text: t('classlist.column', { column, heading: columns[column - 1] }) });
      continue;
    }
    const parts = block ?? [column];
    for (const line of lines) {
      const text = parts.map((part) => rows.get(line)?.[part - 1] ?? '').join(' ');
      single.set(`${line}:${parts}`, { line, column, text: t('classlist.line', { line, text: text.trim() }) });
    }
  }
  const isInBlock = (/** @type {Place} */ { column }) => Number(Boolean(blockOf(column)));
  return [
    ...[...single.values()].sort((one, other) => isInBlock(other) - isInBlock(one) || one.line - other.line),
    ...whole,
  ];
}
