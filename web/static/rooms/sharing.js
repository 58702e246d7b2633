// Ways to hand out a room's link. Whoever was invited needs none of them at first, so they are fetched on demand.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { mountParts } from '../lib/router.js';
import { button } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { shareBox } from '../ui/share.js';

/**
 * What the maker of a room sees until someone comes.
 * @param {import('./room.js').Room} room
 */
export const render = (room) =>
  h(
    'div.card.stack',
    h('div.stack.tight', h('h2', t('invite.title')), h('p.muted', t('invite.how'))),
    shareBox(`/r/${room.match.id}`),
    button(t('invite.cancel'), () => room.send({ type: 'abort' }), { kind: 'quiet' }),
  );

/** @param {import('./room.js').Room} room */
export function shareRoom({ match, state }) {
  const content = h('div.stack', shareBox(`/r/${match.id}`));
  // Until both seats are taken, the id would give one away.
  if ((state ?? match).players.every(Boolean))
    mountParts([() => import('../embed-dialog/dialog.js')], content, { match });
  openDialog(t('room.share'), content);
}
