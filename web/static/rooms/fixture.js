// What covers the board of a room that was opened for two given players, unless its game has begun.
import { confirmCallOff } from '../challenges/list-item.js';
import { gameName } from '../games/index.js';
import { isLive } from '../inbox/model.js';
import { api } from '../lib/api.js';
import { h, refill } from '../lib/dom.js';
import { formatTime, t } from '../lib/i18n.js';
import { accountHref } from '../lib/paths.js';
import { session } from '../lib/storage.js';
import { describeSetup } from '../setup/describe.js';
import { isMe } from '../ui/accounts.js';
import { button, form } from '../ui/controls.js';
import { nameField } from '../ui/name-field.js';
import { shorten } from '../ui/seats.js';

export const strings = ['challenges/strings', 'rooms/strings/fixture'];

const LONGEST_NAME = 24;

/** @typedef {import('./room.js').Room} Room */

/** @param {Wire.Player | null} player */
const nameOf = (player) => (player ? shorten(player.name, LONGEST_NAME) : t('fixture.anyone'));

/** The room's socket then tells of the change. @type {(fixture: Wire.Fixture) => HTMLElement} */
function callOffButton({ id, opener }) {
  const label = t(isMe(opener) ? 'fixture.cancel' : 'fixture.decline');
  const callOff = async () => {
    if (await confirmCallOff(label)) await api('DELETE', `/fixtures/${id}`, { repeatable: true });
  };
  return button(label, callOff, { kind: 'quiet' });
}

/** @type {(room: Room, asksName: boolean) => HTMLElement} */
function joinForm(room, asksName) {
  const name = asksName ? nameField(room.signal) : null;
  const join = async () => {
    await name?.ensurePlayer();
    room.join();
  };
  return form(join, name?.element, h('button.primary', { 'data-join': true }, t('join.go')));
}

/** @type {(room: Room, fixture: Wire.Fixture) => import('../lib/dom.js').Child} */
function whileWaiting(room, fixture) {
  const { players, joined, opener, expires_at: expiresAt } = fixture;
  const seat = players.findIndex(isMe);
  const isPlayer = seat >= 0;
  const mayJoin = isPlayer ? !joined[seat] : players.includes(null);
  const first = players.find((_, each) => joined[each]);
  const seated = t(isLive(fixture) ? 'fixture.seated.live' : 'fixture.seated');
  const news = [
    first && (isMe(first) ? seated : t('fixture.joined', { name: nameOf(first) })),
    expiresAt && t('fixture.until', { time: formatTime(expiresAt) }),
  ];
  return [
    h('p', news.filter(Boolean).join(' ')),
    mayJoin && fixture.rated && h('p.notice', t('join.rated')),
    mayJoin && joinForm(room, !isPlayer),
    isPlayer || isMe(opener)
      ? callOffButton(fixture)
      : !mayJoin && h('p.muted', t('fixture.reserved'), ' ', h('a', { href: accountHref() }, t('fixture.signIn'))),
  ];
}

/** @param {Wire.Fixture} fixture */
function whyOff({ status, players, declined_by: seat }) {
  if (seat !== null) return t('fixture.declined', { name: nameOf(players[seat]) });
  return t(status === 'expired' ? 'fixture.expired' : 'fixture.cancelled');
}

/** The page draws it again after each change to the room. @param {Room} room */
export async function render(room) {
  const { match, signal } = room;
  /** @type {Wire.Fixture} */
  const fixture = await api('GET', `/fixtures/${match.id}`, { signal });
  if (!fixture.joined.includes(false)) return null;
  room.reservedNames = fixture.players.map((player) => player?.name);
  room.changed(false);
  const [first, second] = fixture.players.map(nameOf);
  const card = h('div.card.stack');
  const draw = () =>
    refill(card, session.get()?.player.id ?? '', () => [
      h(
        'div.stack.tight',
        h('h2', t('fixture.title', { first, second, game: gameName(match.game) })),
        h('p.muted', t('fixture.by', { name: nameOf(fixture.opener) }), ' · ', describeSetup(match)),
      ),
      fixture.result ? h('p', whyOff(fixture)) : whileWaiting(room, fixture),
    ]);
  session.watch(draw, signal);
  draw();
  return card;
}
