import { h, set, uniqueId } from '../lib/dom.js';
import { icon } from './icons.js';
import { showError } from './notices.js';

/** @typedef {import('../lib/dom.js').Child} Child */
/** @typedef {import('./icons.js').IconName} IconName */

/**
 * Runs one piece of work at a time, and reports its failure.
 * @type {(control: Element, work: () => unknown, errors?: Element) => Promise<void>}
 */
async function whileBusy(control, work, errors) {
  if (control.hasAttribute('aria-busy')) return;
  set(control, { 'aria-busy': true });
  errors?.replaceChildren();
  try {
    await work();
  } catch (error) {
    showError(error, errors);
  }
  set(control, { 'aria-busy': null });
}

/**
 * A button that ignores presses while its action runs, and shows the action's failure.
 * @param {Child} label
 * @param {() => void} action
 * @param {{ kind?: 'primary' | 'quiet' | 'link' | 'danger', icon?: IconName }} [look]
 */
export function button(label, action, look = {}) {
  const element = h('button', { type: 'button', class: look.kind }, look.icon && icon(look.icon), label);
  element.addEventListener('click', () => whileBusy(element, action));
  return element;
}

/** @type {(name: IconName, label: string, action: () => void) => HTMLButtonElement} */
export function iconButton(name, label, action) {
  const element = button(null, action, { icon: name });
  set(element, { class: 'icon-only', 'aria-label': label, title: label });
  return element;
}

/**
 * A form that submits once at a time, shows a failure under its fields, and fires `submitted` after a success.
 * @type {(submit: (data: FormData) => unknown, ...children: Child[]) => HTMLFormElement}
 */
export function form(submit, ...children) {
  const errors = h('p.error', { role: 'alert' });
  const element = h('form.stack', { novalidate: true }, children, errors);
  const work = async () => {
    await submit(new FormData(element));
    element.dispatchEvent(new Event('submitted', { bubbles: true }));
  };
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    // The browser's own check would stop at a field that is hidden, and say nothing.
    const invalid = [...element.querySelectorAll(':invalid:not(fieldset)')].find((each) => !each.closest('[hidden]'));
    if (!invalid) return void whileBusy(element, work, errors);
    invalid.closest('details')?.setAttribute('open', '');
    /** @type {HTMLInputElement} */ (invalid).reportValidity();
  });
  return element;
}

/**
 * A control under its label.
 * @type {(label: string, control: HTMLElement, hint?: Child) => HTMLElement}
 */
export function field(label, control, hint) {
  const id = uniqueId();
  const hintId = uniqueId();
  set(control, { id, 'aria-describedby': hint ? hintId : null });
  return h('div.field', h('label', { for: id }, label), control, hint ? h('small', { id: hintId }, hint) : null);
}

/** @typedef {[value: string, label: string]} Choice */

/** @type {(choices: Choice[], chosen: string, change?: (value: string) => void) => HTMLSelectElement} */
export function select(choices, chosen, change) {
  const options = choices.map(([value, label]) => h('option', { value, selected: value === chosen }, label));
  const element = h('select', { onchange: () => change?.(element.value) }, options);
  return element;
}

/**
 * Radio buttons drawn as a row of chips.
 * @type {(legend: string, choices: Choice[], chosen: string, change: (value: string) => void) => HTMLElement}
 */
export function chips(legend, choices, chosen, change) {
  const name = uniqueId();
  const chip = (/** @type {Choice} */ [value, label]) =>
    h(
      'label.chip',
      h('input', { type: 'radio', name, value, checked: value === chosen, onchange: () => change(value) }),
      h('span', label),
    );
  return h('fieldset', h('legend', legend), h('div.chips', choices.map(chip)));
}

/** @type {(label: string, checked: boolean, change: (checked: boolean, input: HTMLInputElement) => void) => HTMLElement} */
export function checkbox(label, checked, change) {
  const input = h('input', { type: 'checkbox', checked, onchange: () => change(input.checked, input) });
  return h('label.check', input, label);
}
