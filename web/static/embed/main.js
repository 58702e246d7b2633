// The page that other sites frame. It acts for nobody, so it must not call `api` or `request`, which send a token.
import { id } from './options.js';

import { errorText, refusal } from '../lib/api.js';
import { fill, h, set } from '../lib/dom.js';
import { loadStrings, locale, t } from '../lib/i18n.js';
import { fileUrl } from '../lib/paths.js';
import { loadPart } from '../lib/router.js';
import { Socket } from '../lib/socket.js';
import { settings } from '../lib/storage.js';
import { liveRegion } from '../ui/notices.js';
import { isFinal } from './refusals.js';

/** A module that failed to load is never asked for again, and the server may have been upgraded meanwhile. */
const RELOAD_AFTER_MS = 15_000;

const root = document.documentElement;
const main = /** @type {HTMLElement} */ (document.querySelector('main'));
const lostNotice = h('p.lost', { role: 'status' });
const following = new AbortController();
/** @type {import('./board.js').EmbeddedBoard | undefined} */
let board;

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
function applyTheme() {
  const chosen = settings.theme.get();
  root.dataset.theme = chosen === 'auto' ? (prefersDark.matches ? 'dark' : 'light') : chosen;
}
applyTheme();
prefersDark.addEventListener('change', applyTheme);
root.lang = locale;

// A page may hold many boards, and only the one that has the focus reads its moves out.
const speakIfFocused = () => set(liveRegion, { 'aria-live': document.hasFocus() ? 'polite' : 'off' });
speakIfFocused();
addEventListener('focus', speakIfFocused);
addEventListener('blur', speakIfFocused);
document.body.append(lostNotice, liveRegion);

/** Shows words in place of any board. @param {string[]} sentences */
function say(...sentences) {
  board?.remove();
  board = undefined;
  const melon = h('img', { src: fileUrl('images/icon.svg'), alt: '', width: 56, height: 56 });
  fill(main, h('div.message', { role: 'status' }, melon, h('p', sentences.join(' '))));
}

/** @param {Wire.Problem} problem */
async function refuse(problem) {
  const isKnown = problem.cause || problem.code !== 'not_found';
  say(isKnown ? errorText(await refusal(problem)) : t('embed.missing'));
}

/** @param {Wire.EmbedFrame} frame */
async function show(frame) {
  if (frame.type === 'error') return isFinal(frame) ? refuse(frame) : undefined;
  fill(lostNotice);
  if (frame.type === 'waiting') say(t('embed.waiting'), t('embed.waiting.soon'));
  if (frame.type === 'names') board?.rename(frame.names);
  if (frame.type !== 'board') return;
  board ??= await (await loadPart(() => import('./board.js'))).mountBoard(main, frame.game, refuse);
  board.follow(frame);
}

function showLoss() {
  board?.stopClocks();
  fill(lostNotice, t('embed.lost'));
}

/** Frames are shown in order, though one may have to wait for a game's files. */
let work = Promise.resolve();

/** @param {() => unknown} step */
function inOrder(step) {
  work = work.then(step).then(() => {}, startAgain);
}

/** Nothing more is shown until then. @type {(error: unknown) => Promise<void>} */
function startAgain(error) {
  console.warn(error);
  following.abort();
  return new Promise(() => setTimeout(() => location.reload(), RELOAD_AFTER_MS));
}

/** @param {Wire.EmbedFrame} frame */
function onFrame(frame) {
  const isLast = frame.type === 'error' ? isFinal(frame) : frame.type === 'board' && frame.result;
  if (isLast) following.abort();
  inOrder(() => show(frame));
}

inOrder(() => Promise.all(['lib/strings', 'embed/strings'].map(loadStrings)));
if (/^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(id)) {
  const handlers = { onOpen() {}, onFrame, onLost: () => inOrder(showLoss) };
  new Socket(`/matches/${id}/embed/ws`, handlers, following.signal, { isShared: false });
} else inOrder(() => say(t('embed.missing')));
