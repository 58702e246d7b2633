// The picker's second step: the grid, the choices that change how it is read, and the names that result.
import { fill, h, set } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button, checkbox, field, form, select } from '../ui/controls.js';
import { showError } from '../ui/notices.js';
import { MOST_PARTS, arrangementOf, blocksOf, withColumn } from './blocks.js';
import { doubtNotices } from './doubts.js';
import { listGrid } from './grid.js';

/** @typedef {import('./selection.js').Selection} Selection */
/** @typedef {import('../ui/controls.js').Choice} Choice */

/** By the server's names for them. */
const ENCODINGS = [
  'UTF-8',
  'windows-1252',
  'GBK',
  'Big5',
  'UTF-16LE',
  'macintosh',
  'windows-1250',
  'windows-1251',
  'Shift_JIS',
  'EUC-KR',
];
const NAMES_IN_SAMPLE = 3;

/**
 * @param {Selection} selection
 * @param {{ label: (count: number) => string, submit: (names: string[]) => unknown, back: () => void }} options
 */
export function review(selection, { label, submit, back }) {
  /** What the teacher asked for last, which the server may not have answered yet. */
  let arrangement = arrangementOf(selection.list.grid.blocks);
  /** @type {Promise<unknown>} */
  let reading = Promise.resolve();
  const errors = h('p.error', { role: 'alert' });

  /** @param {Promise<void>} read */
  function redrawAfter(read) {
    fill(errors);
    set(grid.element, { 'aria-busy': true });
    const settled = read
      .catch((error) => showError(error, errors))
      .then(() => {
        if (reading !== settled) return;
        set(grid.element, { 'aria-busy': null });
        draw();
      });
    return (reading = settled);
  }

  /** @param {Partial<import('./blocks.js').Arrangement>} changed */
  function rearrange(changed) {
    arrangement = { ...arrangement, ...changed };
    redrawAfter(selection.chooseBlocks(blocksOf(arrangement)));
  }

  /** Other text may have other columns, so they are guessed afresh. @param {import('./selection.js').Choices} changed */
  const reread = (changed) =>
    redrawAfter(selection.choose({ ...changed, columns: undefined })).then(grid.scrollToNames);

  const grid = listGrid(selection, {
    rowsChanged: drawNames,
    columnChanged: (column, isTicked) => rearrange(withColumn(arrangement, column, isTicked)),
  });

  const { sheets, encoding: guessed } = selection.list;
  const sheet = select(
    sheets.map((name, at) => [String(at + 1), name]),
    '',
    (sheet) => reread({ sheet }),
  );
  /** @type {(name: string) => Choice} */
  const encodingChoice = (name) => [
    name,
    ENCODINGS.includes(name) ? `${t(`classlist.encoding.${name}`)} (${name})` : name,
  ];
  const encodings = [...new Set([...ENCODINGS, guessed ?? ENCODINGS[0]])];
  const encoding = select(encodings.map(encodingChoice), '', (encoding) => reread({ encoding }));

  const parts = select(
    Array.from({ length: MOST_PARTS }, (_, at) => [String(at + 1), t(`classlist.parts.${at + 1}`)]),
    '',
    (count) => rearrange({ parts: Number(count) }),
  );
  const swap = checkbox(t('classlist.swap'), false, (isSwapped) => rearrange({ isSwapped }));
  const joining = h('div.row.bottom.list-parts', field(t('classlist.parts'), parts), swap);

  const notices = h('div.stack.tight.list-doubts');
  const summary = h('p.list-summary', { role: 'status' });
  const corrections = h('div.stack.tight');
  const added = h('textarea', { rows: 2, spellcheck: 'false', oninput: drawCount });
  const editor = h(
    'details',
    { ontoggle: drawNames },
    h('summary', t('classlist.correct')),
    h('div.stack', corrections, field(t('classlist.add'), added)),
  );
  const go = h('button.primary');

  const names = () =>
    [...selection.ticked.map((entry) => selection.nameOf(entry)), ...added.value.split('\n')]
      .map((name) => name.replace(/\s+/g, ' ').trim())
      .filter(Boolean);

  function drawCount() {
    const all = names();
    const sample = all.slice(0, NAMES_IN_SAMPLE).join(' · ') + (all.length > NAMES_IN_SAMPLE ? ' …' : '');
    const known = [...selection.known].filter((entry) => !selection.isTicked(entry)).length;
    fill(
      summary,
      all.length ? t('classlist.ticked', { count: all.length, names: sample }) : t('classlist.none'),
      known > 0 && h('small', t('classlist.known.count', { count: known })),
    );
    fill(go, label(all.length));
    go.disabled = !all.length;
  }

  /** @param {import('./selection.js').Entry} entry */
  function correction(entry) {
    const input = h('input', {
      value: selection.nameOf(entry),
      autocomplete: 'off',
      spellcheck: 'false',
      'aria-label': t('classlist.line', { line: entry.line, text: entry.name }),
      // Enter would otherwise send the form after the first correction.
      onkeydown: (event) => event.key === 'Enter' && !event.isComposing && event.preventDefault(),
      oninput: () => {
        selection.correct(entry, input.value);
        drawCount();
      },
    });
    return input;
  }

  function drawNames() {
    fill(corrections, editor.open && selection.ticked.map(correction));
    drawCount();
  }

  function draw() {
    const { list } = selection;
    arrangement = arrangementOf(list.grid.blocks);
    sheet.value = String(list.sheet);
    encoding.value = String(list.encoding);
    parts.value = String(arrangement.parts);
    for (const option of parts.options) option.disabled = Number(option.value) > arrangement.columns.length;
    joining.hidden = arrangement.columns.length < 2;
    swap.hidden = arrangement.parts < 2;
    Object.assign(swap.querySelector('input') ?? {}, { checked: arrangement.isSwapped });
    grid.draw();
    fill(notices, doubtNotices(list, grid.show));
    drawNames();
  }

  const send = async () => {
    // What is sent is what the button counted, never the outcome of a choice that has yet to be drawn.
    if (grid.element.hasAttribute('aria-busy')) await reading;
    else await submit(names());
  };
  const element = form(
    send,
    sheets.length > 1 && field(t('classlist.sheet'), sheet),
    selection.isFile && guessed && field(t('classlist.encoding'), encoding),
    grid.element,
    errors,
    joining,
    notices,
    summary,
    editor,
    h('div.row.end', button(t('classlist.back'), back), go),
  );
  draw();
  const focus = () => {
    grid.scrollToNames();
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
    element.scrollIntoView({ block: 'nearest' });
  };
  return { element, focus };
}
