// How a player who is shown their own game as a spectator gets their seat.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { accountHref, href } from '../lib/paths.js';
import { button } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { playAs, playersHere } from './device.js';

export const strings = ['players/strings/device'];

/** @param {import('../table/panel.d.ts').PanelContext['room']} room */
export function openSeatHelp({ match, state }) {
  const seated = (state ?? match).players;
  const switches = playersHere().map(({ token, player }) => {
    if (!token || !seated.some((each) => each?.id === player.id)) return null;
    const switchTo = () => {
      playAs({ token, player });
      dialog.close();
    };
    return button(t('seat.switch', { name: player.name }), switchTo, { kind: 'primary' });
  });
  const codePage = `${href('/signin')}#${new URLSearchParams({ room: match.id })}`;
  const dialog = openDialog(
    t('watching.mine'),
    switches,
    seated.some((player) => player?.account) && [
      h('p', t('seat.account')),
      h('a.button', { href: accountHref() }, t('seat.signIn')),
    ],
    h('p', t('seat.guest')),
    h('a.button', { href: codePage }, t('seat.code')),
  );
}
