import { ensureSession, isNameable } from '../lib/api.js';
import { h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { accountHref } from '../lib/paths.js';
import { session } from '../lib/storage.js';
import { field } from './controls.js';

/** Asks for a name if the reader has none, and otherwise says who they are. @param {AbortSignal} signal */
export function nameField(signal) {
  const input = h('input', { autocomplete: 'nickname', placeholder: t('optional'), enterkeyhint: 'go' });
  const element = h('div.name-field');
  const draw = () => {
    const player = session.get()?.player;
    const name = player && !isNameable(player) && player.name;
    refill(element, name || '', () =>
      name
        ? h('p', t('name.playing', { name }), ' ', h('a', { href: accountHref() }, t('name.other')))
        : field(t('name'), input),
    );
  };
  session.watch(draw, signal);
  draw();
  return { element, ensurePlayer: () => ensureSession(input.value.trim()) };
}
