// The fields that forms for accounts share.
import { h } from '../lib/dom.js';
import { isGivenName, t } from '../lib/i18n.js';
import { field } from '../ui/controls.js';

/** @type {(name: string, autocomplete: 'new-password' | 'current-password') => HTMLInputElement} */
export const passwordInput = (name, autocomplete) =>
  h('input', { name, type: 'password', autocomplete, required: true, minlength: autocomplete === 'new-password' && 8 });

/** @param {string} [value] */
export const nameInput = (value) =>
  h('input', { name: 'name', value, autocomplete: 'username', autocapitalize: 'none', required: true });

/** @type {(data: FormData, name: string) => string} */
export const typed = (data, name) => String(data.get(name));

/** A guest's chosen name is offered. It needs players/strings/account. @param {Wire.Player} [guest] */
export const newAccountFields = (guest) => [
  field(t('account.name'), nameInput(guest && !isGivenName(guest.name) ? guest.name : '')),
  field(t('account.password'), passwordInput('password', 'new-password'), t('account.password.hint')),
];

/**
 * Asks an account for its password again. The hidden name tells a password manager which one to fill in.
 * @type {(label: string, account: string) => HTMLElement}
 */
export const ownPasswordField = (label, account) =>
  h(
    'div',
    h('input', { hidden: true, autocomplete: 'username', value: account }),
    field(label, passwordInput('password', 'current-password')),
  );
