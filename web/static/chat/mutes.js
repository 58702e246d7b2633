// Muting, blocking, undoing either, and reporting, from a room's chat. These need ui/strings and chat/strings.
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { loadPart } from '../lib/router.js';
import { button } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';

/** @type {(line: Wire.ChatLine, room: string, changed: () => Promise<void>) => void} */
export function openAuthorMenu(line, room, changed) {
  const player = line.from;
  const report = async () => {
    const { reportLine } = await loadPart(() => import('../reports/dialog.js'));
    dialog.close();
    await reportLine(line, room);
  };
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
      button(t('report'), report),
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
