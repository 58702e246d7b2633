// The inbox itself: all that waits for the player, most pressing first.
import { challengeItem } from '../challenges/list-item.js';
import { gameName, loadAllGames } from '../games/index.js';
import { h, refill } from '../lib/dom.js';
import { hasString, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import * as outbox from '../outbox/outbox.js';
import { entryText, refusalText } from '../outbox/words.js';
import { describeClock } from '../setup/describe.js';
import { isMe } from '../ui/accounts.js';
import { button } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { refreshEndedNames } from './ended-names.js';
import { challenges, updateChallenge, waiting, watch } from './model.js';
import { timeLeft } from './time-left.js';

export const strings = ['setup/strings', 'ui/strings', 'challenges/strings', 'outbox/strings', 'inbox/strings'];

const TICK_MS = 1000;

/** @typedef {import('./model.js').Room} Room */
/** @typedef {import('../outbox/entry.d.ts').Entry} Entry */

/** @param {Room} room */
const opponent = ({ players, seat }) => players[1 - seat]?.name ?? '';

/** @type {(room: Room, title: string, badge?: import('../lib/dom.js').Child, fragment?: string) => HTMLElement} */
const roomLink = (room, title, badge, fragment = '') =>
  h(
    'a.item',
    { href: href(`/r/${room.id}`) + fragment },
    h('span.person', h('strong', title), h('small', `${gameName(room.game)} · ${describeClock(room.clock)}`)),
    badge,
  );

/** @param {Room} room */
function offerItem(room) {
  const known = room.offers.map((kind) => `inbox.offer.${kind}`).filter(hasString);
  return roomLink(room, known.map((key) => t(key, { name: opponent(room) })).join(' '));
}

/** @param {Room} room */
const chatItem = (room) =>
  roomLink(room, opponent(room), h('span.badge.good', t('inbox.unread', { count: room.unread })), '#chat');

/** @param {Entry} entry */
const sendingItem = (entry) => h('a.item', { href: href(`/r/${entry.room}`) }, h('span.person', entryText(entry)));

/** @param {Entry} entry */
function refusedItem(entry) {
  const words = h('span', entryText(entry));
  refusalText(entry).then((text) => (words.textContent = text));
  const open = h('a.button', { href: href(`/r/${entry.room}`) }, t('outbox.open'));
  const dismiss = button(t('outbox.dismiss'), () => outbox.dismiss(entry));
  return h('div.item.wraps', words, h('div.row', open, dismiss));
}

/** @param {Wire.Challenge} challenge */
const answerable = (challenge) => challengeItem(challenge, updateChallenge);

/** A heading and its list, drawn again only when its own items change. @param {string} title */
function section(title) {
  const list = h('ul.list');
  const element = h('section', h('h3', title), list);
  /** @type {<Item>(items: Item[], draw: (item: Item) => HTMLElement) => void} */
  const show = (items, draw) => {
    element.hidden = !items.length;
    refill(list, items, () => items.map((item) => h('li', draw(item))));
  };
  return { element, show };
}

export async function openInbox() {
  await loadAllGames();
  const sections = {
    refused: section(t('inbox.refused')),
    challenges: section(t('inbox.challenges')),
    turns: section(t('inbox.turns')),
    offers: section(t('inbox.offers')),
    chats: section(t('inbox.chats')),
    ended: section(t('inbox.ended')),
    seeks: section(t('inbox.seeks')),
    sending: section(t('inbox.sending')),
    sent: section(t('inbox.sent')),
  };
  const elements = Object.values(sections).map(({ element }) => element);
  const empty = h('p.muted', t('inbox.empty'));
  /** By room. @type {Map<string, () => void>} */
  const timers = new Map();
  /** @param {Room} room */
  const turnItem = (room) => {
    const badge = h('span.badge.urgent');
    const tick = () => (badge.hidden = !(badge.textContent = timeLeft(room)));
    timers.set(room.id, tick);
    tick();
    return roomLink(room, opponent(room), badge);
  };
  const draw = () => {
    const now = waiting();
    sections.refused.show(now.refused, refusedItem);
    sections.challenges.show(now.challenges, answerable);
    sections.turns.show(now.turns, turnItem);
    sections.offers.show(now.offers, offerItem);
    sections.chats.show(now.chats, chatItem);
    sections.ended.show(now.ended, (room) => roomLink(room, opponent(room) || t('inbox.off')));
    sections.seeks.show(now.seeks, answerable);
    sections.sending.show(outbox.waiting(), sendingItem);
    sections.sent.show(
      [...challenges.values()].filter(({ from, to, fixture }) => to && isMe(from) && !fixture),
      answerable,
    );
    empty.hidden = elements.some(({ hidden }) => !hidden);
  };
  const closed = new AbortController();
  watch(draw, closed.signal);
  refreshEndedNames(closed.signal);
  const timer = setInterval(() => timers.forEach((tick) => tick()), TICK_MS);
  openDialog(t('inbox'), elements, empty).addEventListener('close', () => {
    closed.abort();
    clearInterval(timer);
  });
}
