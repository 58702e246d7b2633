import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate, rewriteAddress, setTitle } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { field, form } from '../ui/controls.js';

export const strings = ['settings'];

/** Takes a one-time code, typed or from the link's fragment. It waits for a press, so that a previewer can't spend it. */
export function render() {
  setTitle(t('signin.title'));
  const given = new URLSearchParams(location.hash.slice(1));
  rewriteAddress(href('/signin'));
  const input = h('input.code', {
    value: given.get('code'),
    required: true,
    autocomplete: 'one-time-code',
    autocapitalize: 'characters',
    spellcheck: 'false',
  });
  const refusal = h('p.error', { role: 'alert' });
  const submit = async () => {
    refusal.replaceChildren();
    try {
      session.set(await api('POST', '/sessions', { body: { code: input.value } }));
    } catch (error) {
      if (!['unauthorized', 'not_found', 'bad_request'].includes(Object(error).code)) throw error;
      return refusal.append(t('signin.wrong'));
    }
    const room = given.get('room');
    await navigate(href(room ? `/r/${encodeURIComponent(room)}` : '/'), { replace: true });
  };
  const current = session.get()?.player.name;
  return h(
    'div.page.narrow',
    h('h1', t('signin.title')),
    h(
      'div.card',
      form(
        submit,
        field(t('signin.code'), input, t('signin.where')),
        current ? h('p.notice', t('signin.replaces', { name: current })) : null,
        h('button.primary', t('signin.go')),
        refusal,
      ),
    ),
  );
}
