// Cards in the corner of any page: a challenge, a game that has begun, a turn.
import { playSound } from '../ui/sound.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href, sitePath } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { iconButton } from '../ui/controls.js';
import { toast } from '../ui/notices.js';
import { challengeItem } from './list-item.js';
import { games } from './events.js';
import { isMe } from '../ui/accounts.js';

export const strings = ['setup/strings', 'ui/strings', 'players/strings'];
export const styles = ['players/players.css'];

const MOST_SHOWN = 3;

const corner = h('div.alerts.no-print', { role: 'status' });
document.body.append(corner);
/** By the id of the challenge or the room. @type {Map<string, HTMLElement>} */
const cards = new Map();
/** The challenges that this tab has made. @type {Set<string>} */
const askedHere = new Set();

/** No card covers, and nothing takes the reader from, a game that they are playing. */
const isPlaying = () => [...games.keys()].some((id) => sitePath(location.pathname) === `/r/${id}`);

addEventListener('pagechange', () => {
  corner.hidden = isPlaying();
  const path = sitePath(location.pathname) ?? '';
  // The lobby lists challenges itself.
  for (const id of cards.keys()) if (path === `/r/${id}` || (path === '/lobby' && !games.has(id))) dismiss(id);
});

/** @type {(id: string, content: HTMLElement) => void} */
function show(id, content) {
  dismiss(id);
  const card = h(
    'div.card.alert',
    content,
    iconButton('close', t('close'), () => dismiss(id)),
  );
  cards.set(id, corner.appendChild(card));
  if (corner.hidden) toast(content.querySelector('strong')?.firstChild?.textContent ?? '');
  if (cards.size > MOST_SHOWN) dismiss([...cards.keys()][0]);
}

/** @param {string} id */
export function dismiss(id) {
  cards.get(id)?.remove();
  cards.delete(id);
  corner.hidden = isPlaying();
}

export const dismissAll = () => [...cards.keys()].forEach(dismiss);

/** @type {(challenge: Wire.Challenge, own: boolean) => void} */
export function challengeChanged(challenge, own) {
  const { id, from, to, status, room } = challenge;
  const path = sitePath(location.pathname) ?? '';
  dismiss(id);
  if (status === 'open') {
    if (own) askedHere.add(id);
    if (!isMe(from)) playSound('turn');
    // One's own challenge, made elsewhere or long ago, needs no card; a seek does, since it ends with the page.
    if (path !== '/lobby' && (own || !to || !isMe(from))) show(id, challengeItem(challenge));
  } else if (room && path !== `/r/${room}`) {
    playSound('turn');
    const awaited = isMe(from) && (askedHere.has(id) || !document.hidden);
    if (own || (awaited && !isPlaying())) navigate(href(`/r/${room}`));
  } else if (status === 'declined' && to && isMe(from)) toast(t('challenge.declined', { name: to.name }));
  else if (status === 'expired' && isMe(from)) toast(t(to ? 'challenge.expired' : 'seek.expired'));
}

/** @type {(id: string, news: 'started' | 'turn') => void} */
export function gameChanged(id, news) {
  const room = games.get(id);
  if (!room) return;
  const name = room.players.find((player) => !isMe(player))?.name ?? '';
  const words = h('span', h('strong', t(`alert.${news}`, { name })), h('small', t(`game.${room.game}`)));
  show(id, h('div.item', words, h('a.button.primary', { href: href(`/r/${id}`) }, t('alert.go'))));
}
