// Tells a spectator that they are one, since a player's own link opens the same way on a new phone.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { loadPart } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { button } from '../ui/controls.js';

/** @param {import('../table/panel.d.ts').PanelContext} context */
export function render({ room }) {
  const explain = async () => (await loadPart(() => import('../players/find-seat.js'))).openSeatHelp(room);
  const watching = h('span', t('watching'));
  const line = h('p.row.center', watching, button(t('watching.mine'), explain, { kind: 'quiet' }));
  function update() {
    const isAwaited = room.match.reserved?.includes(session.get()?.player.id ?? '');
    line.hidden = room.seat !== null || !room.state || Boolean(isAwaited);
    watching.hidden = room.state?.status !== 'playing';
  }
  room.listen(update);
  update();
  return line;
}
