// Reads a class list, and lets the teacher check the names before anything is made of them.
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { field, form } from '../ui/controls.js';
import { review } from './review.js';
import { Selection } from './selection.js';

export const strings = ['class-list/strings'];
export const styles = ['class-list/class-list.css'];

const FILE_KINDS = '.xlsx,.xlsm,.xls,.ods,.csv,.tsv,.txt,text/*';

/**
 * @typedef {object} Options
 * @property {(count: number) => string} label The words of the last button.
 * @property {(names: string[]) => unknown} submit Its failure is shown, and the grid stays for another try.
 * @property {string[]} [known] The names that the class has already. They start unticked.
 */

/**
 * It holds forms, so it can't stand inside one.
 * @param {Options} options
 */
export function classListPicker({ label, submit, known = [] }) {
  const stage = h('div.list-picker');
  const pasted = h('textarea', { rows: 6, required: true, spellcheck: 'false' });
  const file = h('input', {
    type: 'file',
    accept: FILE_KINDS,
    onchange: () => {
      pasted.required = !file.files?.length;
      if (!pasted.required) source.dispatchEvent(new Event('submit', { cancelable: true }));
    },
  });
  const back = () => {
    fill(stage, source);
    pasted.focus();
  };
  const read = async () => {
    const list = file.files?.[0] ?? new Blob([pasted.value]);
    // Otherwise choosing the same file again, once it has been mended, would do nothing.
    file.value = '';
    pasted.required = true;
    const { element, focus } = review(await Selection.of(list, known), { label, submit, back });
    fill(stage, element);
    focus();
  };
  const source = form(
    read,
    field(t('classlist.paste'), pasted, t('classlist.paste.hint')),
    field(t('classlist.file'), file, t('classlist.file.hint')),
    h('button.primary', t('classlist.read')),
  );
  fill(stage, source);
  return stage;
}
