// An account's recovery code, on the account page.
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { formatTime, t } from '../lib/i18n.js';
import { button, form } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { ownPasswordField, typed } from './fields.js';
import { newRecoveryCode } from './sign-in.js';

/** @type {(code: string, done: () => void) => import('../lib/dom.js').Child} */
export const newCodeView = (code, done) => [
  h('h2', t('recovery.yours')),
  h('p', t('recovery.write')),
  h('p.code.recovery-code', { translate: 'no' }, code),
  button(t('recovery.done'), done, { kind: 'primary' }),
];

/** @param {string} name The account's. */
export async function recoveryCard(name) {
  const element = h('section.card.stack', { tabindex: -1 });

  function askForPassword() {
    /** @param {FormData} data */
    const submit = async (data) => {
      const code = await newRecoveryCode(typed(data, 'password'));
      dialog.close();
      fill(element, newCodeView(code, showStatus));
      element.focus();
    };
    const dialog = openDialog(
      t('recovery.make'),
      form(
        submit,
        h('p', t('recovery.replaces')),
        ownPasswordField(t('account.password'), name),
        h('button.primary', t('recovery.show')),
      ),
    );
  }

  async function showStatus() {
    /** @type {Wire.RecoveryStatus} */
    const { created_at } = await api('GET', '/me/recovery-code');
    fill(
      element,
      h('h2', t('recovery')),
      created_at ? h('p', t('recovery.since', { time: formatTime(created_at) })) : h('p.notice', t('recovery.none')),
      button(t('recovery.make'), askForPassword),
    );
  }

  await showStatus();
  return element;
}
