import { h, uniqueId } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button, iconButton } from './controls.js';

/**
 * Opens a modal dialog. Escape, a press outside it and a change of page all close it.
 * @type {(title: string, ...children: import('../lib/dom.js').Children) => HTMLDialogElement}
 */
export function openDialog(title, ...children) {
  const id = uniqueId();
  const close = () => dialog.close();
  const heading = h('div.row.spread', h('h2', { id }, title), iconButton('close', t('close'), close));
  const dialog = h('dialog', { 'aria-labelledby': id }, h('div.stack', heading, children));
  dialog.addEventListener('mousedown', (event) => event.target === dialog && close());
  addEventListener('pagechange', close);
  dialog.addEventListener('close', () => {
    removeEventListener('pagechange', close);
    dialog.remove();
  });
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
