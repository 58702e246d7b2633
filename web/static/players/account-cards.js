// The cards of the account page.
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatTime, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { playerLink } from '../ui/accounts.js';
import { button, field, form } from '../ui/controls.js';
import { confirmAction, openDialog } from '../ui/dialog.js';
import { toast } from '../ui/notices.js';
import { download } from '../ui/download.js';
import { signOut } from './device.js';
import { fetchedCard, listItem } from './fetched-card.js';
import { ownPasswordField, passwordInput } from './fields.js';
import { keepDeviceKey } from './sign-in.js';

/** "Firefox, Android". Order matters: Edge's User-Agent also says Chrome, and Chrome's says Safari. @param {string | null} agent */
function deviceName(agent) {
  const first = (/** @type {string[]} */ ...names) => names.find((name) => agent?.includes(name));
  const browser = first('Firefox', 'Edg', 'Samsung', 'Chrome', 'Safari')?.replace('Edg', 'Edge');
  const system = first('Android', 'iPhone', 'iPad', 'CrOS', 'Windows', 'Mac', 'Linux')?.replace('CrOS', 'ChromeOS');
  return [browser, system].filter(Boolean).join(', ') || agent || t('devices.unknown');
}

export const devicesCard = () =>
  fetchedCard(t('devices'), '/me/devices', (/** @type {Wire.DeviceList} */ { devices }, change) =>
    h(
      'ul.list',
      devices.map(({ id, user_agent: agent, current, signed_in_at }) =>
        listItem(
          [h('strong', deviceName(agent)), h('small', t('devices.since', { time: formatTime(signed_in_at) }))],
          current
            ? h('span.badge.good', t('devices.this'))
            : button(t('devices.revoke'), () => change('DELETE', `/me/devices/${id}`)),
        ),
      ),
    ),
  );

/** @type {(name: string, changed: () => void) => HTMLElement} */
export function passwordCard(name, changed) {
  /** @param {FormData} data */
  const submit = async (data) => {
    const body = { password: data.get('password'), new_password: data.get('new_password') };
    keepDeviceKey(name, (await api('PUT', '/me/password', { body })).device_key);
    toast(t('password.changed'));
    changed();
  };
  return h(
    'section.card.stack',
    h('h2', t('account.password')),
    form(
      submit,
      ownPasswordField(t('password.old'), name),
      field(t('password.new'), passwordInput('new_password', 'new-password'), t('password.hint')),
      h('button', t('password.change')),
    ),
  );
}

/** @param {Wire.Session} bot */
function showToken({ player, token }) {
  const input = h('input', { value: token, readonly: true, onfocus: () => input.select() });
  openDialog(player.name, field(t('bots.token'), input, t('bots.token.hint')));
  input.focus();
}

/** @param {boolean} mayAdd */
export const botsCard = (mayAdd) =>
  fetchedCard(t('bots'), '/me/bots', (/** @type {Wire.BotList} */ { bots }, change) => {
    /** @param {Wire.OwnedBot} bot */
    const botItem = ({ player, has_token }) => {
      const path = `/me/bots/${player.id}`;
      const remove = async () =>
        (await confirmAction(player.name, t('bots.delete.ask'), t('bots.delete'))) && change('DELETE', path);
      return listItem(
        [playerLink(player), !has_token && h('small', t('bots.revoked'))],
        button(t('bots.renew'), async () => showToken(await change('POST', `${path}/token`))),
        has_token && button(t('bots.revoke'), () => change('DELETE', `${path}/token`)),
        button(t('bots.delete'), remove, { kind: 'danger' }),
      );
    };
    const add = async (/** @type {FormData} */ data) =>
      showToken(await change('POST', '/me/bots', { name: data.get('name') }));
    const name = field(t('bots.name'), h('input', { name: 'name', required: true, autocomplete: 'off' }));
    return [
      h('p.muted', t('bots.about'), ' ', h('a', { href: href('/reference') }, t('tokens.reference'))),
      bots.length > 0 && h('ul.list', bots.map(botItem)),
      mayAdd && form(add, h('div.row.bottom', name, h('button', t('bots.add')))),
    ];
  });

export const blocksCard = () =>
  fetchedCard(t('blocks'), '/me/blocks', (/** @type {Wire.BlockList} */ { blocks }, change) => {
    /** @param {Wire.Block} block */
    const blockItem = ({ player, level }) =>
      listItem(
        playerLink(player),
        button(t(`block.un${level}`), () => change('DELETE', `/me/blocks/${player.id}`)),
      );
    return blocks.length ? h('ul.list', blocks.map(blockItem)) : h('p.muted', t('blocks.none'));
  });

/** Names the classes that may go with their teacher. */
async function classesWarning() {
  /** @type {Wire.MyClasses} */
  const { classes } = await api('GET', '/me/classes');
  const names = classes.map(({ name }) => name).join(', ');
  return classes.length > 0 && h('p.notice', t('data.delete.classes', { names }));
}

/** @param {Wire.Session} current */
export function dataCard(current, mayDelete = true) {
  const { name, account } = current.player;
  /** @param {FormData} data */
  const erase = async (data) => {
    await api('DELETE', '/me', { body: { password: data.get('password') }, token: current.token });
    keepDeviceKey(name);
    signOut(current);
    toast(t('data.deleted'));
  };
  const ask = async () =>
    openDialog(
      t('data.delete'),
      form(
        erase,
        h('p', t('data.delete.ask')),
        await classesWarning(),
        account && field(t('account.password'), passwordInput('password', 'current-password')),
        h('button.primary', t('data.delete.yes')),
      ),
    );
  return h(
    'section.card.stack',
    h('h2', t('data')),
    h(
      'div.row',
      button(t('data.export'), () => download('/me/export', {}, '/me'), { icon: 'download' }),
      mayDelete && button(t('data.delete'), ask, { kind: 'danger' }),
    ),
    !mayDelete && h('p.muted', t('data.pupil')),
  );
}
