import { api, site } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate, setTitle } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { button } from '../ui/controls.js';
import { blocksCard, botsCard, dataCard, devicesCard, passwordCard } from './account-cards.js';
import { signInCards } from './sign-in.js';

export const strings = ['ui/strings', 'players/strings', 'players/strings/account'];

/** Who the server says this browser is now: a name may have been changed elsewhere, or the token revoked. */
async function currentPlayer() {
  const before = session.get();
  /** @type {Wire.Player | null} */
  const player = before && (await api('GET', '/me').catch((error) => (session.get() ? Promise.reject(error) : null)));
  if (before && player) session.set({ ...before, player });
  return player;
}

async function signOut() {
  /** @type {Wire.DeviceList} */
  const { devices } = await api('GET', '/me/devices');
  await api('DELETE', `/me/devices/${devices.find(({ current }) => current)?.id}`);
  session.set(null);
}

/** `?room=` is where to go once signed in. @param {import('../lib/router.js').PageContext} context */
export async function render({ query, signal }) {
  setTitle(t('nav.account'));
  const player = await currentPlayer();
  const room = query.get('room');
  const token = session.get()?.token;
  const again = () => navigate(href(room ? `/r/${encodeURIComponent(room)}` : '/account'), { replace: true });
  session.watch(() => session.get()?.token !== token && again(), signal);

  if (!player?.account) {
    const [cards, blocks] = await Promise.all([signInCards(), player && blocksCard()]);
    return h('div.page', h('h1', t('nav.account')), h('div.columns', cards, blocks, player && dataCard(player)));
  }
  const [devices, blocks, bots] = await Promise.all([
    devicesCard(),
    blocksCard(),
    site().then(({ registration }) => botsCard(registration)),
  ]);
  return h(
    'div.page',
    h(
      'div.row.spread',
      h('h1.person', h('bdi', player.name)),
      h(
        'div.row',
        h('a.button', { href: href(`/p/${player.id}`) }, t('account.profile')),
        button(t('account.signOut'), signOut),
      ),
    ),
    h(
      'div.columns',
      h('div.stack', devices, passwordCard(player.name, again)),
      h('div.stack', bots, blocks, dataCard(player)),
    ),
  );
}
