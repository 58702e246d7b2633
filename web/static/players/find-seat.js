// How a player who is shown their own game as a spectator gets their seat.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { accountHref, href } from '../lib/paths.js';
import { playersHere } from '../lib/session.js';
import { button } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { playAs } from './device.js';

export const strings = ['players/strings/device'];

/** Null unless that player is on this device, and needs no password. @type {(id: string, done: () => void) => HTMLElement | null} */
function switchButton(id, done) {
  const { token, player } = playersHere().find((kept) => kept.player.id === id) ?? {};
  if (!token || !player) return null;
  const switchTo = () => {
    playAs({ token, player });
    done();
  };
  return button(t('seat.switch', { name: player.name }), switchTo, { kind: 'primary' });
}

/** @param {string} id The player whose notification was pressed, while another plays. */
export function offerSwitch(id) {
  const control = switchButton(id, () => dialog.close());
  if (!control) return;
  const dialog = openDialog(t('seat.notified'), control);
}

/** @param {import('../table/panel.d.ts').PanelContext['room']} room */
export function openSeatHelp({ match, state }) {
  const seated = (state ?? match).players;
  const ids = seated.map((player, seat) => player?.id ?? match.reserved?.[seat]);
  const switches = ids.map((id) => id && switchButton(id, () => dialog.close()));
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
