// Where a pupil's card leads: by its QR code, with the code in the fragment, or by typing.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { rewriteAddress, setTitle } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { waiting } from '../outbox/outbox.js';
import { codeForm } from '../players/code-form.js';
import { signOut } from '../players/device.js';
import { myClass, refreshMyClass } from '../players/my-class.js';
import { checkbox } from '../ui/controls.js';
import { goToActivity } from './follow.js';

export const strings = ['inbox/strings', 'players/strings/device', 'classes/strings/pupil'];

export function render() {
  setTitle(t('card.title'));
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  rewriteAddress(href('/card'));
  const before = session.get();
  const name = before?.player.name ?? '';
  // A pupil who forgot to sign out has a card to come back with, and the next one mustn't be able to play as them.
  const wasPupil = Boolean(before && myClass());
  let keeps = !wasPupil || waiting().length > 0;
  const signedIn = async () => {
    if (before && !keeps && before.player.id !== session.get()?.player.id) signOut(before);
    await goToActivity(await refreshMyClass().catch(() => null), true);
  };
  const warning = before && !wasPupil ? t('card.replaces', { name }) : undefined;
  const words = { label: t('card.code'), warning, go: t('card.go'), wrong: t('card.wrong') };
  const extra = wasPupil && checkbox(t('card.keep', { name }), keeps, (on) => (keeps = on));
  const form = codeForm({ code, reusable: true, words, extra, signedIn });
  // If someone plays here already, only a press may switch from them.
  if (code && !before) form.dispatchEvent(new Event('submit', { cancelable: true }));
  const stay = wasPupil && h('a.button.person', { href: href('/class') }, t('card.stay', { name }));
  return h('div.page.narrow', h('h1', t('card.title')), h('div.card', form), stay);
}
