// Where a pupil's card leads: by its QR code, with the code in the fragment, or by typing.
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate, rewriteAddress, setTitle } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { codeForm } from '../players/code-form.js';

export const strings = ['tournaments/strings', 'players/strings/device'];

async function goToTournament() {
  /** @type {Wire.TournamentPage} */
  const { tournaments } = await api('GET', '/me/tournaments', { query: { limit: 1 } });
  await navigate(href(tournaments.length ? `/t/${tournaments[0].id}` : '/'), { replace: true });
}

export function render() {
  setTitle(t('card.title'));
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  rewriteAddress(href('/card'));
  const name = session.get()?.player.name;
  const warning = name && t('card.replaces', { name });
  const words = { label: t('card.code'), warning, go: t('card.go'), wrong: t('card.wrong') };
  const form = codeForm({ code, reusable: true, words, signedIn: goToTournament });
  // If someone plays here already, only a press may switch from them.
  if (code && !name) form.dispatchEvent(new Event('submit', { cancelable: true }));
  return h('div.page.narrow', h('h1', t('card.title')), h('div.card', form));
}
