// A control for each kind of setting. They need admin/strings/settings.
import { h, set, uniqueId, withCode } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { field, select } from '../ui/controls.js';

const DAY_S = 86_400;
const MOST_DAYS = 3650;

/** @typedef {keyof Wire.SiteSettings} Name */
/** @typedef {string | number | boolean | null} Value */
/**
 * @typedef {object} Control
 * @property {Name} name
 * @property {HTMLElement} element
 * @property {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} input
 * @property {() => Value} read
 * @property {(value: Value) => void} show
 */

/** @param {Name} name */
export const labelOf = (name) => t(`site.${name}`);
/** @param {Name} name */
const hintOf = (name) => t(`site.${name}.hint`);

/** @type {(name: Name, most: number, rows?: number) => Control} */
export function textControl(name, most, rows) {
  const input = rows ? h('textarea', { rows, dir: 'auto' }) : h('input', { autocomplete: 'off', dir: 'auto' });
  // `maxlength` would cut a pasted text in silence.
  const check = () => input.setCustomValidity([...input.value.trim()].length > most ? t('site.tooLong', { most }) : '');
  input.addEventListener('input', check);
  const show = (/** @type {Value} */ value) => void (input.value = String(value));
  return { name, input, element: field(labelOf(name), input, hintOf(name)), read: () => input.value, show };
}

/** @type {(name: Name) => Control} */
export function switchControl(name) {
  const id = uniqueId();
  const input = h('input', { type: 'checkbox', 'aria-describedby': id });
  const element = h('div.field', h('label.check', input, labelOf(name)), h('small', { id }, hintOf(name)));
  return { name, input, element, read: () => input.checked, show: (value) => void (input.checked = Boolean(value)) };
}

/** @type {(name: Name, values: string[]) => Control} */
export function choiceControl(name, values) {
  const input = select(
    values.map((value) => [value, t(`site.${name}.${value}`)]),
    values[0],
  );
  const show = (/** @type {Value} */ value) => void (input.value = String(value));
  return { name, input, element: field(labelOf(name), input, hintOf(name)), read: () => input.value, show };
}

/**
 * Seconds, shown as days.
 * @type {(name: Name) => Control}
 */
export function daysControl(name) {
  const input = h('input', { type: 'number', inputmode: 'numeric', placeholder: t('site.forEver') });
  input.addEventListener('input', () => set(input, { min: 1, max: MOST_DAYS, step: 1 }));
  const show = (/** @type {Value} */ seconds) => {
    // The API may have stored part of a day, which must not stop the other settings from being saved.
    set(input, { min: null, max: null, step: 'any' });
    input.value = seconds ? String(Number((Number(seconds) / DAY_S).toPrecision(5))) : '';
  };
  const read = () => (input.value ? input.valueAsNumber * DAY_S : null);
  return { name, input, element: field(labelOf(name), input, hintOf(name)), read, show };
}

/** @type {(control: Control, flag: string) => void} */
export function fixByFlag({ element, input }, flag) {
  const id = uniqueId();
  set(input, { disabled: true, 'aria-describedby': `${input.getAttribute('aria-describedby')} ${id}` });
  element.append(h('p.notice', { id }, withCode(t('site.flag', { flag }))));
}
