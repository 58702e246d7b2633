// Reads a class list, and lets the teacher check the names before anything is made of them.
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button, field, form } from '../ui/controls.js';

export const strings = ['class-list/strings'];
/** @type {string[]} */
export const styles = [];

/**
 * @typedef {object} Options
 * @property {(count: number) => string} label The words of the last button.
 * @property {(names: string[]) => unknown} submit Its failure is shown, and the names stay for another try.
 * @property {string[]} [known] The names that the class has already.
 */

/** It holds forms, so it can't stand inside one. @param {Options} options */
export function classListPicker({ label, submit, known = [] }) {
  const stage = h('div');
  const pasted = h('textarea', { rows: 6, spellcheck: 'false' });
  const file = h('input', {
    type: 'file',
    onchange: () => source.dispatchEvent(new Event('submit', { cancelable: true })),
  });
  const read = async () => {
    const body = file.files?.[0] ?? new Blob([pasted.value]);
    file.value = '';
    /** @type {Wire.ClassList} */
    const list = await api('POST', '/class-lists', { body, repeatable: true });
    const names = list.names.filter((name) => !known.includes(name));
    const back = button(t('classlist.back'), () => fill(stage, source));
    const items = names.map((name) => h('li', name));
    fill(
      stage,
      form(() => submit(names), h('ol', items), h('div.row.end', back, h('button.primary', label(names.length)))),
    );
  };
  const source = form(
    read,
    field(t('classlist.paste'), pasted, t('classlist.paste.hint')),
    field(t('classlist.file'), file),
    h('button.primary', t('classlist.read')),
  );
  fill(stage, source);
  return stage;
}
