// The buttons of a player's admin page, and their dialogs.
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { ownPasswordField, typed } from '../players/fields.js';
import { button, field, form, select } from '../ui/controls.js';
import { confirmAction, openDialog } from '../ui/dialog.js';
import { toast } from '../ui/notices.js';

/**
 * @typedef {object} Context
 * @property {Wire.PlayerDetails} details
 * @property {Wire.Me} me
 * @property {() => void} changed Draws the page again.
 */

const ROLES = ['organiser', 'moderator', 'administrator'];

/** Each of these is safe to send again. @type {(details: Wire.PlayerDetails, method: string, rest: string, body?: object) => Promise<any>} */
const act = ({ player }, method, rest, body) =>
  api(method, `/admin/players/${player.id}${rest}`, { body, repeatable: true });

/** @param {Context} context */
export function askForName({ details, changed }) {
  const neutral = `Player ${100_000 + Math.floor(Math.random() * 900_000)}`;
  const input = h('input', { name: 'name', value: neutral, required: true, autocomplete: 'off' });
  const submit = async () => {
    await act(details, 'PUT', '/name', { name: input.value });
    dialog.close();
    changed();
  };
  const dialog = openDialog(
    details.player.name,
    form(
      submit,
      field(t('manage.rename.name'), input, t('manage.rename.hint')),
      details.kind === 'account' && h('p.notice', t('manage.rename.signIn')),
      h('button.primary', t('manage.rename.go')),
    ),
  );
  input.focus();
  input.select();
}

/** @param {Context} context */
function askForRole({ details, me, changed }) {
  const about = h('span', { role: 'status' });
  const password = ownPasswordField(t('manage.ownPassword'), me.name);
  const explain = () => {
    about.textContent = t(`manage.role.${role.value}.about`);
    password.hidden = role.value !== 'administrator';
  };
  /** @type {import('../ui/controls.js').Choice[]} */
  const roles = ROLES.map((name) => [name, t(`admin.role.${name}`)]);
  const role = select([['none', t('manage.role.none')], ...roles], details.role ?? 'none', explain);
  explain();
  /** @param {FormData} data */
  const submit = async (data) => {
    const body = { role: role.value, password: password.hidden ? undefined : typed(data, 'password') };
    await (role.value === 'none' ? act(details, 'DELETE', '/role') : act(details, 'PUT', '/role', body));
    dialog.close();
    changed();
  };
  const dialog = openDialog(
    details.player.name,
    form(submit, field(t('manage.role.label'), role, about), password, h('button.primary', t('manage.role.go'))),
  );
}

/** @param {Context} context */
function askToReset({ details, me, changed }) {
  const { id, name } = details.player;
  /** @param {FormData} data */
  const submit = async (data) => {
    const body = { password: typed(data, 'password') };
    /** @type {Wire.GivenPassword} */
    const { password } = await api('POST', `/admin/players/${id}/password`, { body });
    dialog.close();
    const input = h('input', { value: password, readonly: true, onfocus: () => input.select() });
    // Drawing the page again would close it.
    openDialog(name, field(t('manage.reset.new'), input, t('manage.reset.hint'))).addEventListener('close', changed);
    input.focus();
  };
  const dialog = openDialog(
    name,
    form(
      submit,
      h('p', t('manage.reset.ask', { name })),
      ownPasswordField(t('manage.ownPassword'), me.name),
      h('button.primary', t('manage.reset')),
    ),
  );
}

/** @param {Context} context */
async function askToBan({ details, changed }) {
  const { name } = details.player;
  if (!(await confirmAction(name, t('manage.ban.ask', { name }), t('manage.ban')))) return;
  await act(details, 'PUT', '/ban');
  changed();
}

/** @param {Context} context */
async function askToDelete({ details }) {
  const { name } = details.player;
  const warnings = [t('manage.delete.ask', { name }), ...(details.classes ? [t('manage.delete.classes')] : [])];
  if (!(await confirmAction(name, warnings.join(' '), t('manage.delete.go')))) return;
  await act(details, 'DELETE', '');
  toast(t('manage.deleted', { name }));
  navigate(href('/admin/players'), { replace: true });
}

/** @param {Context} context */
export function playerActions(context) {
  const { details, me, changed } = context;
  if (!details.may_change) return h('p.notice', t('manage.noPower'));
  const isAdministrator = me.role === 'administrator';
  const isOther = details.player.id !== me.id;
  const isAccount = details.kind === 'account';
  return h(
    'div.row',
    button(t('manage.rename'), () => askForName(context)),
    details.name_locked && button(t('manage.unlock'), () => act(details, 'DELETE', '/name-lock').then(changed)),
    details.banned && button(t('manage.unban'), () => act(details, 'DELETE', '/ban').then(changed)),
    !details.banned && isOther && button(t('manage.ban'), () => askToBan(context), { kind: 'danger' }),
    isAdministrator && [
      isAccount && button(t('manage.role'), () => askForRole(context)),
      isAccount && isOther && button(t('manage.reset'), () => askToReset(context)),
      isOther && button(t('manage.delete'), () => askToDelete(context), { kind: 'danger' }),
    ],
  );
}
