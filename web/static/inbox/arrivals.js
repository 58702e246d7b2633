// What happens on the page when a challenge opens or closes.
import { receivedText } from '../challenges/list-item.js';
import { isTyping } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href, sitePath } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { isMe } from '../ui/accounts.js';
import { announce, toast } from '../ui/notices.js';
import { playSound } from '../ui/sound.js';
import { isLive, isOnScreen, rooms } from './model.js';

export const strings = ['challenges/strings'];

/** A seek that is replaced closes just before its successor opens. */
const SUCCESSOR_WAIT_MS = 1000;

/** The challenges that this tab has made. @type {Set<string>} */
const madeHere = new Set();
/** Those that it has cancelled or declined. @type {Set<string>} */
const dismissedHere = new Set();

let lastSeek = '';

const isBusy = () =>
  isTyping() ||
  sitePath(location.pathname) === '/local' ||
  [...rooms.values()].some(({ id, status }) => status === 'playing' && isOnScreen(id));

/**
 * Whether the reader is waiting to be taken to this challenge's game. `own` is true if they have just accepted it.
 * @type {(challenge: Wire.Challenge, own: boolean) => boolean}
 */
function isAwaited(challenge, own) {
  const { id, from, to } = challenge;
  if (own && !(to && isMe(from))) return true;
  const isWatchedSeek = !to && sitePath(location.pathname) === '/lobby';
  return isMe(from) && (isLive(challenge) || isWatchedSeek) && (madeHere.has(id) || !document.hidden);
}

/** @param {{ challenge: Wire.Challenge, own: boolean }} change `own` is true if this tab asked for it. */
export function challengeChanged({ challenge, own }) {
  const { id, from, to, status, room, fixture } = challenge;
  // Taking a reserved seat need not begin the game.
  if (fixture && status !== 'open') return;
  if (!to && status !== 'cancelled') lastSeek = id;
  const other = isMe(from) ? to : from;
  if (status === 'open') {
    if (own) madeHere.add(id);
    if (own && to) toast(t('challenge.sent', { name: to.name }));
    if (isMe(from)) return;
    playSound('turn');
    announce(receivedText(challenge));
  } else if (room) {
    if (isOnScreen(room)) return;
    playSound('turn');
    if (isAwaited(challenge, own) && !isBusy()) navigate(href(`/r/${room}`));
    else toast(other ? t('challenge.begun', { name: other.name }) : t('seek.found'));
  } else if (own) dismissedHere.add(id);
  else if (status === 'declined' && to && isMe(from)) toast(t('challenge.declined', { name: to.name }));
  else if (status === 'expired' && isMe(from)) toast(t(to ? 'challenge.expired' : 'seek.expired'));
  else if (!to) {
    const isNews = () => !dismissedHere.has(id) && [id, ''].includes(lastSeek);
    setTimeout(() => isNews() && toast(t('seek.ended')), SUCCESSOR_WAIT_MS);
  }
}
