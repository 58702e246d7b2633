// The links by which people join.
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { formatTime, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { button, chips, field, form, select } from '../ui/controls.js';
import { confirmAction, openDialog } from '../ui/dialog.js';
import { pagedList } from '../ui/paged.js';
import { shareBox } from '../ui/share.js';
import { adminPage } from './frame.js';

export const strings = ['admin/strings', 'admin/strings/invitations'];
export const styles = ['admin/admin.css'];

const DAY_S = 86_400;
const DAYS = [1, 7, 30, 365];

/** @param {Wire.Invitation} invitation */
const titleOf = ({ note }) => note || t('invitations.unnamed');

/** @param {Wire.SiteSettings} settings */
function siteState({ members_only, organisers }) {
  return h(
    'div.stack.tight',
    h(
      'p',
      t(members_only ? 'invitations.closed' : 'invitations.open'),
      ' ',
      h('a', { href: href('/admin/settings') }, t('invitations.settings')),
    ),
    members_only && organisers !== 'appointed' && h('p.notice', t('invitations.cards')),
  );
}

/** @param {(invitation: Wire.MadeInvitation) => Promise<void>} made */
function invitationForm(made) {
  const note = h('input', { maxlength: 200, autocomplete: 'off', placeholder: t('optional') });
  const days = select(
    DAYS.map((count) => [String(count), t('invitations.days', { count })]),
    '7',
  );
  const number = h('input', { type: 'number', min: 1, max: 1_000_000, value: 30, required: true });
  const numberField = field(t('invitations.number'), number);
  let uses = 'one';
  const choose = (/** @type {string} */ chosen) => {
    uses = chosen;
    numberField.hidden = uses !== 'some';
  };
  choose(uses);
  const submit = async () => {
    const most_uses = { one: 1, some: Number(number.value) }[uses];
    const body = { note: note.value, expires_in_s: Number(days.value) * DAY_S, most_uses };
    const invitation = await api('POST', '/admin/invitations', { body });
    note.value = '';
    await made(invitation);
  };
  return form(
    submit,
    field(t('invitations.note'), note, t('invitations.note.hint')),
    field(t('invitations.life'), days),
    chips(
      t('invitations.uses'),
      ['one', 'some', 'any'].map((choice) => [choice, t(`invitations.uses.${choice}`)]),
      uses,
      choose,
    ),
    numberField,
    h('button.primary', t('invitations.make')),
  );
}

/** @param {Wire.Invitation} invitation */
async function showJoined(invitation) {
  const list = await pagedList(async (cursor) => {
    /** @type {Wire.InvitedPlayerPage} */
    const { players, next } = await api('GET', `/admin/invitations/${invitation.id}/players`, { query: { cursor } });
    const items = players.map(({ player, joined_at }) =>
      h(
        'a.item',
        { href: href(`/admin/players/${player.id}`) },
        h('span.person', h('strong', h('bdi', player.name)), h('small', formatTime(joined_at))),
      ),
    );
    return { items, next };
  }, t('invitations.joined.none'));
  openDialog(titleOf(invitation), list);
}

/** @param {Wire.Invitation} invitation */
function invitationItem(invitation) {
  const { id, uses, most_uses, expires_at } = invitation;
  const element = h('div.item.wraps', { tabindex: -1 });
  const revoke = async () => {
    if (!(await confirmAction(titleOf(invitation), t('invitations.revoke.ask'), t('invitations.revoke')))) return;
    await api('DELETE', `/admin/invitations/${id}`, { repeatable: true });
    draw('revoked');
    element.focus();
  };
  const used = most_uses ? t('invitations.usedOf', { uses, most: most_uses }) : t('invitations.used', { uses });
  /** @param {Wire.InvitationStatus} status */
  const draw = (status) =>
    fill(
      element,
      h(
        'span',
        h(
          'span',
          h('strong', h('bdi', titleOf(invitation))),
          ' ',
          h('span.badge', { class: status === 'open' ? 'good' : null }, t(`invitations.status.${status}`)),
        ),
        h('small', `${used} · ${t('invitations.until', { time: formatTime(expires_at) })}`),
      ),
      h(
        'div.row',
        uses > 0 && button(t('invitations.joined'), () => showJoined(invitation), { kind: 'quiet' }),
        status === 'open' && button(t('invitations.revoke'), revoke, { kind: 'danger' }),
      ),
    );
  draw(invitation.status);
  return element;
}

/** @param {AbortSignal} signal */
const invitationList = (signal) =>
  pagedList(async (cursor) => {
    /** @type {Wire.InvitationPage} */
    const { invitations, next } = await api('GET', '/admin/invitations', { query: { cursor }, signal });
    return { items: invitations.map(invitationItem), next };
  }, t('invitations.none'));

/** @param {import('../lib/router.js').PageContext} context */
export const render = ({ signal }) =>
  adminPage('invitations', signal, async () => {
    const [{ settings }, first] = await Promise.all([
      api('GET', '/admin/settings', { signal }),
      invitationList(signal),
    ]);
    const list = h('div', first);
    /** @param {Wire.MadeInvitation} invitation */
    const showLink = async (invitation) => {
      openDialog(titleOf(invitation), h('p', t('invitations.once')), shareBox(`/join#${invitation.secret}`));
      fill(list, await invitationList(signal));
    };
    return [
      siteState(settings),
      h(
        'div.columns',
        h('section.card.stack', h('h2', t('invitations.new')), invitationForm(showLink)),
        h('section.card.stack.tight', h('h2', t('invitations.all')), list),
      ),
    ];
  });
