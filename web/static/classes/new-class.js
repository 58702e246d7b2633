// The form that makes a class of a list. It needs classes/strings.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { loadPart } from '../lib/router.js';
import { organisingNotice } from '../players/organising.js';
import { button, field } from '../ui/controls.js';
import { createClass } from './calls.js';

export const loadPicker = async () => (await loadPart(() => import('../class-list/picker.js'))).classListPicker;

/** @param {string} [value] */
export const classNameInput = (value) => h('input', { value, required: true, maxlength: 64, autocomplete: 'off' });

/** @param {(id: string) => Promise<unknown>} created */
export async function newClassForm(created) {
  const [notice, classListPicker] = await Promise.all([organisingNotice(), loadPicker()]);
  if (notice) return notice;
  const name = classNameInput();
  /** If `created` fails, another press must not make a second class. */
  let id = '';
  /** @param {string[]} names */
  const submit = async (names) => {
    if (!name.reportValidity()) return;
    id ||= await createClass({ name: name.value, names });
    await created(id);
  };
  return h(
    'div.stack',
    field(t('classes.name'), name, t('classes.name.hint')),
    classListPicker({ label: (count) => t('classes.create', { count }), submit }),
    button(t('classes.create.empty'), () => submit([]), { kind: 'quiet' }),
  );
}
