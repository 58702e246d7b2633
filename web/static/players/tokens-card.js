// An account's scoped tokens, on the account page.
import { fill, h } from '../lib/dom.js';
import { formatTime, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { button, chips, field, form } from '../ui/controls.js';
import { confirmAction, openDialog } from '../ui/dialog.js';
import { copy } from '../ui/share.js';
import { fetchedCard, listItem } from './fetched-card.js';

/** @typedef {import('./fetched-card.js').Change} Change */

const SCOPES = ['read', 'play', 'organise'];

/** @param {Wire.IssuedToken} issued */
function showOnce({ name, token }) {
  const input = h('input', { value: token, readonly: true, onfocus: () => input.select() });
  const copyButton = button(t('tokens.copy'), () => copy(input, 'tokens'), { kind: 'primary', icon: 'copy' });
  openDialog(name, field(t('tokens.token'), input, t('tokens.token.hint')), copyButton);
  copyButton.focus();
}

/** @type {(token: Wire.ScopedToken, change: Change) => HTMLElement} */
function tokenItem({ id, name, scope, created_at, last_used_at }, change) {
  const revoke = async () =>
    (await confirmAction(name, t('tokens.revoke.ask'), t('tokens.revoke'))) && change('DELETE', `/me/tokens/${id}`);
  return listItem(
    [
      h('strong', h('bdi', name)),
      h('small', t('tokens.made', { time: formatTime(created_at) })),
      h('small', last_used_at ? t('tokens.used', { time: formatTime(last_used_at) }) : t('tokens.unused')),
    ],
    h('span.badge', t(`tokens.${scope}`)),
    button(t('tokens.revoke'), revoke),
  );
}

/** @param {Change} change */
function newTokenForm(change) {
  let scope = SCOPES[0];
  const about = h('small', { 'aria-live': 'polite' }, t(`tokens.${scope}.about`));
  /** @param {string} chosen */
  const choose = (chosen) => {
    scope = chosen;
    fill(about, t(`tokens.${scope}.about`));
  };
  /** @type {import('../ui/controls.js').Choice[]} */
  const choices = SCOPES.map((each) => [each, t(`tokens.${each}`)]);
  return form(
    async (data) => showOnce(await change('POST', '/me/tokens', { name: data.get('name'), scope })),
    field(t('tokens.name'), h('input', { name: 'name', required: true, autocomplete: 'off' })),
    h('div.stack.tight', chips(t('tokens.scope'), choices, scope, choose), about),
    h('button', t('tokens.make')),
  );
}

export const tokensCard = () =>
  fetchedCard(t('tokens'), '/me/tokens', (/** @type {Wire.ScopedTokenList} */ { tokens }, change) => [
    h('p.muted', t('tokens.about'), ' ', h('a', { href: href('/reference') }, t('tokens.reference'))),
    tokens.length > 0 &&
      h(
        'ul.list',
        tokens.map((token) => tokenItem(token, change)),
      ),
    newTokenForm(change),
  ]);
