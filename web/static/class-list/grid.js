// The sheet as a table, with a tick for each row and column. It is one stop for Tab, and the arrows move within it.
import { h, set, uniqueId } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { placeOf } from './selection.js';

/** @typedef {import('./selection.js').Selection} Selection */
/** @typedef {import('./selection.js').Entry} Entry */

/** A gradebook may have hundreds of columns. Past these, only those with names or doubts are drawn at first. */
const FIRST_COLUMNS = 20;
/** The doubts that bear on single cells. The others would mark every name. */
const MARKED = ['left_out', 'odd_row', 'same_name'];
/** @type {Record<string, [down: number, right: number]>} */
const STEPS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};

/**
 * @param {Selection} selection
 * @param {{ rowsChanged: () => void, columnChanged: (column: number, isTicked: boolean) => void }} listeners
 */
export function listGrid(selection, { rowsChanged, columnChanged }) {
  const hint = h('small', { id: uniqueId() }, t('classlist.grid.hint'));
  const table = h('table', { 'aria-label': t('classlist.grid'), 'aria-describedby': hint.id, onkeydown: move });
  const scroller = h('div.list-grid', table);
  const more = h('button.quiet', { type: 'button', onclick: showAllColumns }, t('classlist.columns.all'));
  /** The ticks of each row that has any, from the top. @type {HTMLInputElement[][]} */
  let ticks = [];
  /** @type {Map<string, HTMLElement>} */
  let cells = new Map();
  /** The tick that Tab stops at. @type {HTMLInputElement | undefined} */
  let current;
  /** Each makes a part of the table agree with the selection. @type {(() => void)[]} */
  let updates = [];
  let showsAllColumns = false;

  /** @type {(place: string, label: string, change: (isTicked: boolean) => void) => HTMLInputElement} */
  function tick(place, label, change) {
    const input = h('input', { type: 'checkbox', tabindex: -1, 'aria-label': label, 'data-place': place });
    set(input, { onchange: () => change(input.checked), onfocus: () => makeCurrent(input) });
    return input;
  }

  /** @type {(place: string, label: string, entries: Entry[]) => HTMLInputElement} */
  function tickOfEntries(place, label, entries) {
    const count = () => entries.filter((entry) => selection.isTicked(entry)).length;
    const input = tick(place, label, (isTicked) => {
      for (const entry of entries) selection.tick(entry, isTicked);
      updates.forEach((update) => update());
      rowsChanged();
    });
    updates.push(() => {
      input.checked = count() > 0;
      input.indeterminate = input.checked && count() < entries.length;
    });
    return input;
  }

  /** @param {HTMLInputElement} input */
  function makeCurrent(input) {
    if (current) current.tabIndex = -1;
    current = input;
    input.tabIndex = 0;
  }

  /** @param {KeyboardEvent} event */
  function move(event) {
    // Enter would otherwise send the form, with the list half checked.
    if (event.key === 'Enter') event.preventDefault();
    const step = STEPS[event.key];
    const from = current;
    if (!step || !from || event.altKey) return;
    event.preventDefault();
    const within = (/** @type {number} */ at, /** @type {unknown[]} */ all) =>
      Math.max(0, Math.min(at, all.length - 1));
    const row = ticks.findIndex((inputs) => inputs.includes(from));
    const inputs = ticks[within(row + step[0], ticks)];
    const across = step[0] && !row ? 0 : ticks[row].indexOf(from) + step[1];
    inputs[within(across, inputs)].focus();
  }

  /** @param {number} column */
  function heading(column) {
    const label = t('classlist.column', { column, heading: selection.list.columns[column - 1] });
    const input = tick(`column:${column}`, label, (isTicked) => columnChanged(column, isTicked));
    input.checked = selection.list.grid.blocks.flat().includes(column);
    ticks[0].push(input);
    return h('th', { scope: 'col' }, h('label', input, column));
  }

  /** @type {(row: Wire.ListRow, columns: number[], entries: Entry[], marks: Map<string, string>) => HTMLElement} */
  function line({ line, cells: texts }, columns, entries, marks) {
    const { blocks, header } = selection.list.grid;
    /** @type {(place: string, some: Entry[]) => HTMLInputElement} */
    const tickFor = (place, some) => {
      const label = t('classlist.line', { line, text: some.map((entry) => entry.name).join(', ') });
      return tickOfEntries(place, label, some);
    };
    const whole = entries.length ? tickFor(`line:${line}`, entries) : null;
    // Where a line holds several pupils, each has a tick too.
    const own = new Map(blocks.length > 1 ? entries.map((entry) => [entry, tickFor(placeOf(entry), [entry])]) : []);
    if (whole) ticks.push([whole, ...own.values()]);

    /** @type {Map<number, Entry>} */
    const entryIn = new Map();
    for (const entry of entries) {
      for (const column of blocks.find((block) => block.includes(entry.column)) ?? []) entryIn.set(column, entry);
    }
    const drawn = columns.map((column) => {
      const entry = entryIn.get(column);
      const first = entry?.column === column ? entry : undefined;
      const input = first && own.get(first);
      const mark = marks.get(placeOf({ line, column }));
      const content = [
        h('bdi', texts[column - 1]),
        mark && h('span.list-mark', { role: 'img', 'aria-label': mark, title: mark }, '?'),
        first && selection.known.has(first) && h('span.badge', t('classlist.known')),
      ];
      // The whole cell of a name is a target for a finger.
      const target = (entry && own.get(entry)) ?? whole;
      const onclick = (/** @type {Event} */ event) => event.target !== target && target?.click();
      const cell = h('td', { class: mark && 'doubted', onclick: entry && onclick }, h('div', input, content));
      cells.set(placeOf({ line, column }), cell);
      if (entry) updates.push(() => cell.classList.toggle('ticked', selection.isTicked(entry)));
      return cell;
    });
    return h(
      'tr',
      { class: line === header && 'headings' },
      h('th', { scope: 'row' }, h('label', { class: !whole && 'bare' }, whole, line)),
      drawn,
    );
  }

  function draw() {
    const { grid, columns: headings } = selection.list;
    const hadFocus = table.contains(document.activeElement);
    const needed = new Set([...grid.blocks.flat(), ...grid.doubted.map(({ column }) => column)]);
    const columns = headings
      .map((_, at) => at + 1)
      .filter((column) => showsAllColumns || column <= FIRST_COLUMNS || needed.has(column));
    more.hidden = columns.length === headings.length;
    /** @type {Map<string, string>} */
    const marks = new Map();
    for (const { doubt, column, lines } of grid.doubted.filter(({ doubt }) => MARKED.includes(doubt))) {
      for (const line of lines) marks.set(placeOf({ line, column }), t(`classlist.mark.${doubt}`));
    }
    /** @type {Map<number, Entry[]>} */
    const entries = new Map(grid.rows.map(({ line }) => [line, []]));
    for (const entry of grid.entries) entries.get(entry.line)?.push(entry);

    ticks = [[]];
    cells = new Map();
    updates = [];
    const belowHeader = grid.entries.filter(({ line }) => line > (grid.header ?? 0));
    ticks[0].push(tickOfEntries('all', t('classlist.lines'), belowHeader));
    const corner = h('th', { scope: 'col' }, h('label', ticks[0][0]));
    const head = h('thead', h('tr', corner, columns.map(heading)));
    const rows = grid.rows.map((row) => line(row, columns, entries.get(row.line) ?? [], marks));
    table.replaceChildren(head, h('tbody', rows));
    updates.forEach((update) => update());
    const same = ticks.flat().find((input) => input.dataset.place === current?.dataset.place);
    makeCurrent(same ?? ticks[0][0]);
    if (hadFocus) current?.focus({ preventScroll: true });
  }

  function showAllColumns() {
    showsAllColumns = true;
    draw();
    current?.focus({ preventScroll: true });
  }

  /**
   * Brings a cell into view, with the focus on the tick that decides it.
   * @param {{ line: number, column: number }} place
   */
  function show({ line, column }) {
    const block = selection.list.grid.blocks.find((columns) => columns.includes(column));
    const places = block ? [placeOf({ line, column: Math.min(...block) }), `line:${line}`] : [];
    const inputs = new Map(ticks.flat().map((input) => [input.dataset.place, input]));
    const input = [...places, `column:${column}`].map((place) => inputs.get(place)).find(Boolean);
    const cell = cells.get(placeOf({ line, column }));
    table.querySelector('.shown')?.classList.remove('shown');
    cell?.classList.add('shown');
    input?.focus({ preventScroll: true });
    cell?.scrollIntoView({ block: 'center', inline: 'center' });
  }

  /** On a phone the names may lie beyond the screen's edge. */
  function scrollToNames() {
    const [first] = selection.list.grid.entries;
    const cell = first && cells.get(placeOf(first));
    const corner = table.querySelector('th');
    const isCutOff = cell && cell.offsetLeft + cell.offsetWidth > scroller.clientWidth;
    scroller.scrollTo(isCutOff ? cell.offsetLeft - (corner?.offsetWidth ?? 0) : 0, 0);
  }

  return { element: h('div.stack.tight', hint, scroller, more), draw, show, scrollToNames };
}
