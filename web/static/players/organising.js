// Whether the host lets the reader make a tournament or a class.
import { api, site } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { loadStrings, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { hasAccount } from '../ui/accounts.js';

async function obstacle() {
  const { organisers } = await site();
  if (organisers === 'anyone') return null;

  if (organisers === 'accounts') return hasAccount() ? null : 'organiser_needs_account';
  return hasAccount() && (await api('GET', '/me')).role ? null : 'organiser_not_appointed';
}

/** What to show in place of a form that would be refused, or null. With no answer, the form is offered. */
export async function organisingNotice() {
  const cause = await obstacle().catch(() => null);
  if (!cause) return null;
  await loadStrings('lib/strings/causes');
  const link = !hasAccount() && h('a', { href: href('/account') }, t('nav.account'));
  return h('p.notice', t(`cause.${cause}`), ' ', link);
}
