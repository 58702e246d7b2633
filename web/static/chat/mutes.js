// Muting, blocking and undoing either, from a room's chat. These need ui/strings and chat/strings.
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { button } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';

/** @type {(player: Wire.Player, changed: () => Promise<void>) => void} */
export function openAuthorMenu(player, changed) {
  /** @param {Wire.BlockLevel} level */
  const block = async (level) => {
    await api('PUT', `/me/blocks/${player.id}`, { body: { level }, asPlayer: true, repeatable: true });
    await changed();
    dialog.close();
  };
  const dialog = openDialog(
    player.name,
    h('p', t('block.about')),
    h(
      'div.row',
      button(t('block.mute'), () => block('mute')),
      button(t('block.block'), () => block('block')),
      h('a.button', { href: href(`/p/${player.id}`), target: '_blank' }, t('chat.profile')),
    ),
  );
}

/** Says whose lines are hidden, with the way to hear them again. @type {(block: Wire.Block, changed: () => Promise<void>) => HTMLElement} */
export function mutedItem({ player, level }, changed) {
  const lift = () => api('DELETE', `/me/blocks/${player.id}`, { repeatable: true }).then(changed);
  return h(
    'div.row.spread',
    h('small.person', t('chat.hidden', { name: player.name })),
    button(t(`block.un${level}`), lift, { kind: 'quiet' }),
  );
}
