// Where a pupil's card leads: by its QR code, with the code in the fragment, or by typing.
import { ApiError, api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate, rewriteAddress, setTitle } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { field, form } from '../ui/controls.js';

export const strings = ['tournament'];

export function render() {
  setTitle(t('card.title'));
  const given = new URLSearchParams(location.hash.slice(1)).get('code');
  rewriteAddress(href('/card'));
  const code = h('input.code', {
    value: given,
    required: true,
    autocomplete: 'off',
    autocapitalize: 'characters',
    spellcheck: 'false',
  });
  const refusal = h('p.error', { role: 'alert' });
  const submit = async () => {
    refusal.replaceChildren();
    try {
      session.set(await api('POST', '/sessions', { body: { code: code.value }, repeatable: true }));
    } catch (error) {
      if (error instanceof ApiError && ['unauthorized', 'bad_request'].includes(error.code))
        return refusal.append(t('card.wrong'));
      throw error;
    }
    /** @type {Wire.TournamentPage} */
    const { tournaments } = await api('GET', '/me/tournaments', { query: { limit: 1 } });
    await navigate(href(tournaments.length ? `/t/${tournaments[0].id}` : '/'), { replace: true });
  };
  // Signing in would sign out whoever uses this browser, so then it waits for a press.
  const current = session.get()?.player.name;
  const fields = form(
    submit,
    field(t('card.code'), code),
    current && h('p.notice', t('card.replaces', { name: current })),
    h('button.primary', t('card.go')),
    refusal,
  );
  if (given && !current) fields.dispatchEvent(new Event('submit', { cancelable: true }));
  return h('div.page.narrow', h('h1', t('card.title')), h('div.card', fields));
}
