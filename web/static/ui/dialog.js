import { h, set, uniqueId } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button, iconButton } from './controls.js';

/** Fields whose text would be lost with their dialog. */
const TEXT_FIELDS = 'textarea, input:not([type=checkbox], [type=radio], [type=range])';

/**
 * Opens a modal dialog. Escape, a press outside it and a change of page all close it, but ask first if it holds
 * something typed that no form has taken.
 * @type {(title: string, ...children: import('../lib/dom.js').Children) => HTMLDialogElement}
 */
export function openDialog(title, ...children) {
  const id = uniqueId();
  const heading = h(
    'div.row.spread',
    h('h2', { id }, title),
    iconButton('close', t('close'), () => dialog.close()),
  );
  const dialog = h('dialog', { 'aria-labelledby': id }, h('div.stack', heading, children));
  /** @type {Set<HTMLInputElement>} */
  const typedIn = new Set();
  let isAsking = false;
  let isPressedOutside = false;
  const dismiss = async () => {
    if (isAsking) return;
    isAsking = [...typedIn].some((field) => field.isConnected && field.value && !field.closest('form[aria-busy]'));
    if (!isAsking || (await confirmAction(t('discard.title'), t('discard.text'), t('discard')))) dialog.close();
    isAsking = false;
  };
  set(dialog, {
    oninput: ({ target }) => target.matches(TEXT_FIELDS) && typedIn.add(target),
    onsubmitted: ({ target }) => [...target.elements].forEach((field) => typedIn.delete(field)),
    // A selection that is dragged out of a field also ends in a click on the dialog itself.
    onmousedown: ({ target }) => (isPressedOutside = target === dialog),
    onclick: ({ target }) => isPressedOutside && target === dialog && dismiss(),
    // Chrome lets a page refuse `cancel` only once between presses, so Escape is caught before that.
    onkeydown: (event) => {
      if (event.key !== 'Escape' || event.isComposing) return;
      event.preventDefault();
      dismiss();
    },
    // A phone's Back button. A file chooser's event has the same name.
    oncancel: (event) => {
      if (event.target !== dialog || !event.cancelable) return;
      event.preventDefault();
      dismiss();
    },
    onclose: () => {
      removeEventListener('pagechange', dismiss);
      dialog.remove();
    },
  });
  addEventListener('pagechange', dismiss);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks before something that can't be undone.
 * @type {(title: string, text: string, yes: string) => Promise<boolean>}
 */
export function confirmAction(title, text, yes) {
  const cancel = button(t('cancel'), () => dialog.close());
  const agree = button(yes, () => dialog.close('yes'), { kind: 'primary' });
  const dialog = openDialog(title, h('p', text), h('div.row.end', cancel, agree));
  cancel.focus();
  return new Promise((answer) => dialog.addEventListener('close', () => answer(dialog.returnValue === 'yes')));
}
