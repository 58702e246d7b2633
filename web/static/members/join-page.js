// Where an invitation leads, with its secret in the fragment. Only a press spends it, so a previewer can't.
import { ApiError, api, site } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { isOutsider } from '../lib/members.js';
import { href } from '../lib/paths.js';
import { setTitle } from '../lib/router.js';
import { siteName } from '../lib/site-name.js';
import { session } from '../lib/storage.js';
import { newAccountFields, typed } from '../players/fields.js';
import { findMyClass } from '../players/my-class.js';
import { register } from '../players/sign-in.js';
import { button, field, form } from '../ui/controls.js';
import { afterSignIn, goToDestination } from './arrival.js';
import { hostContact } from './host.js';
import { hasUnansweredJoin, joinAsGuest } from './joining.js';

export const strings = ['lib/strings/causes', 'players/strings/account', 'players/strings/device', 'members/strings'];
export const styles = ['players/players.css'];

/** @type {(invitation: string, signal: AbortSignal) => Promise<Wire.InvitationStatus | 'unknown'>} */
async function statusOf(invitation, signal) {
  try {
    return (await api('POST', '/invitations/check', { body: { invitation }, repeatable: true, signal })).status;
  } catch (error) {
    if (error instanceof ApiError && error.problem.cause === 'invitation_unknown') return 'unknown';
    throw error;
  }
}

/** @type {(invitation: string, guest?: Wire.Player) => HTMLElement} */
const accountCard = (invitation, guest) =>
  h(
    'section.card.stack',
    h('h2', t(guest ? 'account.register' : 'invited.account')),
    form(
      (data) => register(typed(data, 'name'), typed(data, 'password'), { invitation }),
      h('p', t('account.why'), ' ', guest && t('account.keeps')),
      newAccountFields(guest),
      h('button.primary', t('account.register')),
    ),
  );

/** @param {string} invitation */
const guestCard = (invitation) =>
  h(
    'section.card.stack',
    h('h2', t('invited.guest')),
    form(
      (data) => joinAsGuest(invitation, typed(data, 'name').trim()),
      field(t('name'), h('input', { name: 'name', autocomplete: 'nickname', required: true }), t('invited.guest.hint')),
      h('button', t('invited.guest.go')),
    ),
  );

/** @type {(invitation: string, status: string) => import('../lib/dom.js').Child} */
function newcomerView(invitation, status) {
  const signIn = h('p', h('a', { href: href('/account') }, t('invited.signIn')));
  if (status === 'open') return [accountCard(invitation), guestCard(invitation), signIn];
  if (hasUnansweredJoin(invitation)) return [guestCard(invitation), signIn];
  return [h('p.notice', t(`cause.invitation_${status}`)), signIn];
}

/** @type {(invitation: string, status: string, player: Wire.Player) => Promise<import('../lib/dom.js').Child>} */
async function memberView(invitation, status, player) {
  // A guest who joined by this link may register, though it is used up.
  const mayRegister =
    !player.account && !(await findMyClass()) && (status !== 'unknown' || (await site()).registration);
  const other = h('div.stack');
  const showOther = () => {
    fill(other, guestCard(invitation));
    other.querySelector('input')?.focus();
  };
  if (status === 'open') fill(other, button(t('invited.other'), showOther, { kind: 'quiet' }));
  return [
    h('p.person', t('invited.member', { name: player.name })),
    h('div.row', button(t('invited.go'), goToDestination, { kind: 'primary' })),
    mayRegister && accountCard(invitation, player),
    other,
  ];
}

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ signal }) {
  const title = t('invited.title', { site: siteName() });
  setTitle(t('invited.invitation'));
  const invitation = location.hash.slice(1);
  const status = await statusOf(invitation, signal);
  const player = !isOutsider() && session.get()?.player;
  const view = player ? await memberView(invitation, status, player) : newcomerView(invitation, status);
  const content = h('div.stack', hostContact(signal), view);
  afterSignIn(content, goToDestination, signal);
  return h('div.page.narrow', h('h1.person', title), content);
}
