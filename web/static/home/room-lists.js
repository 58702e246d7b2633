import { gameName } from '../games/index.js';
import { refreshEndedNames } from '../inbox/ended-names.js';
import { byUrgency, isMyTurn, rooms, waiting, watch } from '../inbox/model.js';
import { timeLeft } from '../inbox/time-left.js';
import { api } from '../lib/api.js';
import { h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { localGame } from '../local/saved-game.js';
import { waiting as unsent } from '../outbox/outbox.js';
import { isClassOnly } from '../players/my-class.js';
import { describeClock } from '../setup/describe.js';
import { SEATS, versus } from '../ui/seats.js';

const REFRESH_MS = 15_000;
const MAX_PUBLIC = 12;

/** @typedef {{ path: string, names: string[], about: string, badge: string, urgent?: boolean }} Row */

/** @param {Row} row */
const item = ({ path, names, about, badge, urgent }) =>
  h(
    'li',
    h(
      'a.item',
      { href: href(path) },
      h('span', versus(names), h('small', about)),
      h('span.badge', { class: urgent ? 'urgent' : null }, badge),
    ),
  );

/** By fixture, the players whom it is for. Empty while they are being fetched. @type {Map<string, (Wire.Player | null)[]>} */
const fixturePlayers = new Map();

/**
 * A room lists only those who have joined, so a waiting fixture's other names are fetched.
 * @type {(listed: Wire.RoomSummary[], redraw: () => void) => void}
 */
function fetchFixturePlayers(listed, redraw) {
  for (const { id, fixture, status } of listed) {
    if (!fixture || status !== 'waiting' || fixturePlayers.has(id)) continue;
    fixturePlayers.set(id, []);
    const keep = (/** @type {Wire.Fixture} */ { players }) => {
      fixturePlayers.set(id, players);
      redraw();
    };
    api('GET', `/fixtures/${id}`).then(keep, () => fixturePlayers.delete(id));
  }
}

/** @type {(room: Wire.RoomSummary, seat: number) => string} */
const seatName = ({ id, players, fixture }, seat) =>
  (players[seat] ?? fixturePlayers.get(id)?.[seat])?.name ?? t(fixture ? 'home.awaited' : 'home.free');

/** @type {(room: Wire.RoomSummary, badge: string, note?: string) => Row} */
const roomRow = (room, badge, note) => ({
  path: `/r/${room.id}`,
  names: SEATS.map((seat) => seatName(room, seat)),
  about: [gameName(room.game), describeClock(room.clock), room.fair_start && t('rule.fair'), note]
    .filter(Boolean)
    .join(' · '),
  badge,
});

/** Those that wait for the reader come first, the most urgent on top. The rest are newest first. @returns {Row[]} */
function ownRows() {
  const all = [...rooms.values()].sort((a, b) => b.id.localeCompare(a.id));
  const sending = unsent().map(({ room }) => room);
  const turns = all.filter(isMyTurn).sort(byUrgency);
  const others = ['playing', 'waiting'].flatMap((status) =>
    all.filter((room) => room.status === status && !turns.includes(room)),
  );
  const local = localGame.get();
  const names = [t('seat.0'), t('seat.1')];
  const onDevice = { path: '/local', names, about: gameName(local.game), badge: t('home.against.device') };
  return [
    ...turns.map((room) => ({ ...roomRow(room, t('home.yourTurn'), timeLeft(room)), urgent: true })),
    ...waiting().ended.map((room) => roomRow(room, t('inbox.ended'))),
    ...others.map((room) => roomRow(room, t(`home.mine.${sending.includes(room.id) ? 'sending' : room.status}`))),
    ...(local.moves.length && !local.over ? [onDevice] : []),
  ];
}

/** Calls `refresh` now and then, while the page is in view. @type {(refresh: () => void, signal: AbortSignal) => void} */
function keepFresh(refresh, signal) {
  const again = () => document.hidden || refresh();
  const timer = setInterval(again, REFRESH_MS);
  signal.addEventListener('abort', () => clearInterval(timer));
  document.addEventListener('visibilitychange', again, { signal });
  addEventListener('online', again, { signal });
}

/** The reader's unfinished games, as the inbox has them. @param {AbortSignal} signal */
export function ownGames(signal) {
  const card = h('section.card.stack.tight.mine');
  const draw = () => {
    fetchFixturePlayers([...rooms.values()], draw);
    const rows = ownRows();
    card.hidden = !rows.length;
    card.classList.toggle('pressing', Boolean(rows[0]?.urgent));
    refill(card, rows, () => [h('h2', t('home.mine')), h('ul.list', rows.map(item))]);
  };
  watch(draw, signal);
  refreshEndedNames(signal);
  // For the time left.
  keepFresh(draw, signal);
  return card;
}

/** Other people's public games, which are polled. The card shows once they have come. @param {AbortSignal} signal */
export function publicGames(signal) {
  const card = h('section.card.stack.tight');
  /** @type {Wire.RoomSummary[] | undefined} */
  let listed;
  const draw = () => {
    card.hidden = !listed;
    const rest = listed?.filter(({ id }) => !rooms.has(id)) ?? [];
    fetchFixturePlayers(rest, draw);
    const rows = rest.map((room) => roomRow(room, t(`home.public.${room.status}`)));
    refill(card, rows, () => [
      h('h2', t('home.watch')),
      rows.length ? h('ul.list', rows.map(item)) : h('p.muted', t('home.watch.none')),
    ]);
  };
  // A list that can't be refreshed stays as it was.
  const refresh = async () => {
    if (await isClassOnly(signal)) return void (card.hidden = true);
    const query = { free_play: 'false', limit: MAX_PUBLIC };
    listed = (await api('GET', '/rooms', { query, signal }).catch(() => null))?.rooms ?? listed;
    draw();
  };
  watch(draw, signal);
  keepFresh(refresh, signal);
  refresh();
  return card;
}
