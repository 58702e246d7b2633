// The account page for someone who has none here yet.
import { api, site } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { isGivenName, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { session, stored } from '../lib/storage.js';
import { field, form } from '../ui/controls.js';

/** Kept after signing out. With one, other people's wrong guesses don't rate-limit the owner's sign-in here. */
const deviceKeys = stored('deviceKeys', /** @type {[name: string, key: string][]} */ ([]));
const MAX_KEYS = 50;

/** @param {string} name */
const folded = (name) => name.normalize('NFKC').trim().toLowerCase();

/** With no key, it forgets the name. @type {(name: string, key?: string | null) => void} */
export function keepDeviceKey(name, key) {
  const others = deviceKeys.get().filter(([known]) => known !== folded(name));
  deviceKeys.set(key ? [...others.slice(1 - MAX_KEYS), [folded(name), key]] : others);
}

/** @type {(name: string, autocomplete: 'new-password' | 'current-password') => HTMLInputElement} */
export const passwordInput = (name, autocomplete) =>
  h('input', { name, type: 'password', autocomplete, required: true, minlength: autocomplete === 'new-password' && 8 });

/** @param {Wire.Session} answer */
function enter({ token, player, device_key }) {
  keepDeviceKey(player.name, device_key);
  session.set({ token, player });
}

/** @param {string} [value] */
const nameInput = (value) =>
  h('input', { name: 'name', value, autocomplete: 'username', autocapitalize: 'none', required: true });

/** @param {FormData} data */
async function signIn(data) {
  const name = String(data.get('name'));
  const password = data.get('password');
  const device_key = new Map(deviceKeys.get()).get(folded(name));
  enter(await api('POST', '/sessions', { body: { name, password, device_key } }));
}

/** @param {FormData} data */
async function register(data) {
  enter(await api('POST', '/accounts', { body: { name: data.get('name'), password: data.get('password') } }));
}

export async function signInCards() {
  const guest = session.get()?.player;
  const registration = (await site()).registration
    ? form(
        register,
        h('p', t('account.why'), ' ', guest && t('account.keeps')),
        field(t('account.name'), nameInput(guest && !isGivenName(guest.name) ? guest.name : '')),
        field(t('account.password'), passwordInput('password', 'new-password'), t('account.password.hint')),
        h('button.primary', t('account.register')),
      )
    : h('p.notice', t('account.closed'));
  const signing = form(
    signIn,
    field(t('account.name'), nameInput()),
    field(t('account.password'), passwordInput('password', 'current-password'), t('account.forgot')),
    guest && h('p.notice', t('account.replaces', { name: guest.name })),
    h(
      'div.row',
      h('button.primary', t('account.signIn')),
      h('a.button.quiet', { href: href('/signin') }, t('account.code')),
    ),
  );
  return [
    h('section.card.stack', h('h2', t('account.signIn')), signing),
    h('section.card.stack', h('h2', t('account.new')), registration),
  ];
}
