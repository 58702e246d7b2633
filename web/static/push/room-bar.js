// Under the board of a slow game, while it waits for the opponent: the offer of notifications, and "your move" to send.
import { h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { settings, stored } from '../lib/storage.js';
import { button } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { toast } from '../ui/notices.js';
import { isBuiltIn } from '../ui/seats.js';
import { failure, obstacle } from './obstacle.js';
import { isOn, turnOn } from './subscription.js';
import { yourMoveButton } from './your-move.js';

export const strings = ['push/strings'];

/** The offer or the obstacle that the reader has put aside. */
const dismissed = stored('pushDismissed', '');

/** What there is to say of notifications, if anything. */
function topic() {
  const current = obstacle() ?? (isOn() ? null : 'offer');
  return current === dismissed.get() ? null : current;
}

/** @type {(about: string, yourMove: () => import('../lib/dom.js').Child) => void} */
function explain(about, yourMove) {
  const dismiss = () => {
    dismissed.set(about);
    dialog.close();
  };
  const accept = async () => {
    await turnOn();
    dialog.close();
    const found = obstacle();
    if (found) explain(found, yourMove);
    else if (isOn()) toast(t('push.on'));
  };
  const isOffer = about === 'offer';
  const canTry = isOffer || about === 'unreachable';
  const dialog = openDialog(
    t('push.title'),
    h('p', !isOffer && `${t(`push.${about}`)} `, t(`push.${about}.help`)),
    !isOffer && h('p', t('push.byHand')),
    h(
      'div.row',
      canTry && button(t(isOffer ? 'push.turnOn' : 'retry'), accept, { kind: 'primary' }),
      !isOffer && yourMove(),
      button(t('push.dismiss'), dismiss, { kind: 'quiet' }),
    ),
  );
}

/** @param {import('../table/panel.d.ts').PanelContext} context */
export function render({ room, signal }) {
  const slot = h('div.slot');
  function draw() {
    const { state, seat, presence, match } = room;
    if (!state || seat === null) return refill(slot, null, () => null);
    const opponent = state.players[1 - seat];
    const isPerson = !(opponent && isBuiltIn(opponent));
    const isWaiting = isPerson && state.status !== 'finished' && !state.to_move.includes(seat);
    const isAway = presence?.connected[1 - seat] === false;
    // Two who sit at an untimed game together need none of this.
    const about = isWaiting && (isAway || match.clock) ? topic() : null;
    const canTell = isWaiting && isAway;
    const yourMove = () => opponent && yourMoveButton(match.id, opponent.name);
    refill(slot, [about, canTell, opponent?.name], () => {
      const note = about && button(t(`push.${about}`), () => explain(about, yourMove));
      if (note && about !== 'offer') note.classList.add('sentence');
      return [note, canTell && yourMove()];
    });
  }
  room.listen(draw);
  for (const value of [settings.notify, failure, dismissed]) value.watch(draw, signal);
  draw();
  return slot;
}
