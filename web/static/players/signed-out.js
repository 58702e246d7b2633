// Tells the reader that the server has signed this device out, on every page, until they choose what to do.
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { isMembersOnly } from '../lib/members.js';
import { accountHref, href } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { signOutNotice } from '../lib/session.js';
import { session } from '../lib/storage.js';
import { button } from '../ui/controls.js';
import { addGuest } from './device.js';

export const strings = ['players/strings/device'];
export const styles = ['players/players.css'];

const banner = h('section.signed-out.stack.tight', { role: 'alert' });

/** @param {HTMLElement} main */
export function showSignedOut(main) {
  const notice = signOutNotice.get();
  if (!notice || session.get()) return;
  const { name, account, hasCard } = notice;
  const why = hasCard ? 'card' : name && !account ? 'guest' : 'account';
  fill(
    banner,
    h('p', h('strong', name ? t('signedOut.named', { name }) : t('signedOut.unnamed')), ' ', t(`signedOut.why.${why}`)),
    h(
      'div.row',
      button(t('signedOut.signIn'), () => navigate(hasCard ? href('/card') : accountHref()), { kind: 'primary' }),
      !isMembersOnly() && button(t('players.newGuest'), () => addGuest('')),
    ),
  );
  main.before(banner);
  banner.scrollIntoView({ block: 'nearest' });
}

signOutNotice.watch(() => signOutNotice.get() || banner.remove());
