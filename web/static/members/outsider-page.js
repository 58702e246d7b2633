// What a closed site shows in place of any page. The address stays, so a sign-in leads to that page.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { isOutsider } from '../lib/members.js';
import { setTitle } from '../lib/router.js';
import { signOutNotice } from '../lib/session.js';
import { session } from '../lib/storage.js';
import { codeForm } from '../players/code-form.js';
import { findMyClass } from '../players/my-class.js';
import { signInForm } from '../players/sign-in-forms.js';
import { playersCard } from '../players/switching.js';
import { afterSignIn, goTo, keepDestination } from './arrival.js';
import { hostContact } from './host.js';

export const strings = ['ui/strings', 'players/strings/account', 'players/strings/device', 'members/strings'];
export const styles = ['players/players.css'];

/** @param {import('../lib/router.js').PageContext} context */
export function render({ signal }) {
  const goOn = () => goTo(location.href);
  // Another tab has signed in while this page was loading.
  if (!isOutsider()) return void goOn();
  setTitle(t('members.title'));
  keepDestination();
  const banned = session.get()?.player;
  const signedOut = signOutNotice.get();
  const byCode = codeForm({
    code: null,
    reusable: false,
    words: {
      label: t('members.code'),
      hint: t('members.code.hint'),
      go: t('members.code.go'),
      wrong: t('members.code.wrong'),
    },
    signedIn: async () => void (await findMyClass()),
  });
  const content = h(
    'div.stack',
    banned ? h('p.notice.person', t('members.banned', { name: banned.name })) : h('p', t('members.how')),
    hostContact(signal),
    h('section.card.stack', h('h2', t('account.signIn')), signInForm(signedOut?.account ? signedOut.name : '', false)),
    h('section.card.stack', h('h2', t('members.code.title')), byCode),
    playersCard(signal),
  );
  afterSignIn(content, goOn, signal);
  return h('div.page.narrow', h('h1', t('members.title')), content);
}
