// The forms that sign in, make an account and recover one.
import { site } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { signOutNotice } from '../lib/session.js';
import { session } from '../lib/storage.js';
import { aboutLink } from '../ui/about-link.js';
import { button, field, form } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { nameInput, newAccountFields, passwordInput, typed } from './fields.js';
import { recover, register, signIn } from './sign-in.js';

/** @param {string} name */
function askForRecoveryCode(name) {
  const code = h('input', { name: 'code', required: true, autocomplete: 'off', autocapitalize: 'characters' });
  code.spellcheck = false;
  openDialog(
    t('recovery.use'),
    form(
      (data) => recover(typed(data, 'name'), typed(data, 'code'), typed(data, 'password')),
      field(t('account.name'), nameInput(name)),
      field(t('recovery'), code, t('recovery.missing')),
      field(t('password.new'), passwordInput('password', 'new-password'), t('password.hint')),
      h('button.primary', t('recovery.go')),
    ),
  );
}

/** @param {string} [knownName] */
export function signInForm(knownName, linksToCodes = true) {
  const name = nameInput(knownName);
  const room = new URLSearchParams(location.search).get('room');
  const codePage = href('/signin') + (room ? `#${new URLSearchParams({ room })}` : '');
  return form(
    (data) => signIn(name.value, typed(data, 'password')),
    field(t('account.name'), name),
    field(t('account.password'), passwordInput('password', 'current-password')),
    h(
      'div.row',
      h('button.primary', t('account.signIn')),
      linksToCodes && h('a.button.quiet', { href: codePage }, t('account.code')),
      linksToCodes && h('a.button.quiet', { href: href('/card') }, t('account.card')),
      button(t('account.forgot'), () => askForRecoveryCode(name.value), { kind: 'quiet' }),
    ),
  );
}

export function signInCard() {
  const signedOut = signOutNotice.get();
  return h('section.card.stack', h('h2', t('account.signIn')), signInForm(signedOut?.account ? signedOut.name : ''));
}

export async function registrationCard() {
  const guest = session.get()?.player;
  const content = (await site()).registration
    ? form(
        (data) => register(typed(data, 'name'), typed(data, 'password')),
        h('p', t('account.why'), ' ', guest && t('account.keeps')),
        newAccountFields(guest),
        aboutLink(),
        h('button.primary', t('account.register')),
      )
    : h('p.notice', t('account.closed'));
  return h('section.card.stack', h('h2', t('account.new')), content);
}
