import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate, rewriteAddress, setTitle } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { codeForm } from './code-form.js';
import { followUp } from './sign-in.js';

export const strings = ['players/strings/code', 'players/strings/device'];

/** Takes a one-time code, typed or from the link's fragment. It waits for a press, so that a previewer can't spend it. */
export function render() {
  setTitle(t('signin.title'));
  const given = new URLSearchParams(location.hash.slice(1));
  rewriteAddress(href('/signin'));
  const room = given.get('room');
  const next = href(room ? `/r/${encodeURIComponent(room)}` : '/');
  const name = session.get()?.player.name;
  const form = codeForm({
    code: given.get('code'),
    reusable: false,
    words: {
      label: t('signin.code'),
      hint: t('signin.where'),
      warning: name && t('signin.replaces', { name }),
      go: t('signin.go'),
      wrong: t('signin.wrong'),
    },
    signedIn: () => navigate(followUp.guestId ? href('/account', { room }) : next, { replace: true }),
  });
  return h('div.page.narrow', h('h1', t('signin.title')), h('div.card', form));
}
