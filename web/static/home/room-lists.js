import { gameName } from '../games/index.js';
import { api } from '../lib/api.js';
import { h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { session } from '../lib/storage.js';
import { localGame } from '../local/saved-game.js';
import { describeClock } from '../setup/describe.js';
import { versus } from '../ui/seats.js';

const REFRESH_MS = 15_000;
const MAX_OWN = 200;
const MAX_PUBLIC = 12;

/** @param {Wire.RoomSummary} room */
const waitsForMe = ({ players, to_move }) => to_move.some((seat) => players[seat]?.id === session.get()?.player.id);

/** @type {(path: string, names: string[], about: string, badge: string, urgent?: boolean) => HTMLElement} */
const item = (path, names, about, badge, urgent) =>
  h(
    'li',
    h(
      'a.item',
      { href: href(path) },
      h('span', versus(names), h('small', about)),
      h('span.badge', { class: urgent ? 'urgent' : null }, badge),
    ),
  );

/** @type {(room: Wire.RoomSummary, mine: boolean) => HTMLElement} */
function roomItem(room, mine) {
  const names = room.players.map((player) => player?.name ?? t('home.free'));
  const about = `${gameName(room.game)} · ${describeClock(room.clock)}`;
  const badge = waitsForMe(room) ? t('home.yourTurn') : t(`home.${mine ? 'mine' : 'public'}.${room.status}`);
  return item(`/r/${room.id}`, names, about, badge, waitsForMe(room));
}

/**
 * The reader's unfinished games, those that wait for them first, and everyone's public ones. Both are polled.
 * @param {AbortSignal} signal
 */
export async function roomLists(signal) {
  const mine = h('section.card.stack.tight.mine');
  const others = h('section.card.stack.tight');
  /** @type {(path: string, limit: number) => Promise<Wire.RoomSummary[]>} */
  const rooms = async (path, limit) => (await api('GET', path, { query: { limit }, signal })).rooms;
  async function refresh() {
    const ownRooms = session.get()
      ? rooms('/me/rooms', MAX_OWN).catch((error) => (session.get() ? Promise.reject(error) : []))
      : [];
    const [own, listed] = await Promise.all([ownRooms, rooms('/rooms', MAX_PUBLIC)]);
    const rank = (/** @type {Wire.RoomSummary} */ room) => (waitsForMe(room) ? 0 : room.status === 'playing' ? 1 : 2);
    const items = own.sort((a, b) => rank(a) - rank(b)).map((room) => roomItem(room, true));
    const local = localGame.get();
    if (local.moves.length && !local.over)
      items.push(item('/local', [t('seat.0'), t('seat.1')], gameName(local.game), t('home.against.device')));
    mine.hidden = !items.length;
    mine.classList.toggle('pressing', own.some(waitsForMe));
    refill(mine, own, () => [h('h2', t('home.mine')), h('ul.list', items)]);
    const rest = listed.filter((room) => !own.some(({ id }) => id === room.id));
    refill(others, rest, () => [
      h('h2', t('home.watch')),
      rest.length
        ? h(
            'ul.list',
            rest.map((room) => roomItem(room, false)),
          )
        : h('p.muted', t('home.watch.none')),
    ]);
  }
  await refresh();
  // A list that can't be refreshed stays as it was.
  const again = () => document.hidden || refresh().catch(() => {});
  const timer = setInterval(again, REFRESH_MS);
  signal.addEventListener('abort', () => clearInterval(timer));
  document.addEventListener('visibilitychange', again, { signal });
  return { mine, others };
}
