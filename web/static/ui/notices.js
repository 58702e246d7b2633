import { ApiError, errorText } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { isOutsider } from '../lib/members.js';

const TOAST_MS = 6000;
const LINES_KEPT = 8;

export const toasts = h('div.toasts', { role: 'status' });
export const liveRegion = h('div.visually-hidden', { role: 'log', 'aria-live': 'polite' });

/**
 * Shows a short message that goes away.
 * @param {string} text
 */
export function toast(text) {
  const message = h('p.toast', text);
  toasts.replaceChildren(message);
  setTimeout(() => message.remove(), TOAST_MS);
}

/**
 * Says something to a screen reader only.
 * @param {string} text
 */
export function announce(text) {
  liveRegion.append(h('p', text));
  if (liveRegion.childElementCount > LINES_KEPT) liveRegion.firstChild?.remove();
}

/**
 * Tells the reader of a failure, in `place` if given and else in a toast.
 * @type {(error: unknown, place?: Element) => void}
 */
export function showError(error, place) {
  if (error instanceof DOMException && error.name === 'AbortError') return;
  if (!(error instanceof ApiError)) console.error(error);
  if (place) place.textContent = errorText(error);
  // An outsider's page says what is wrong.
  else if (!isOutsider()) toast(errorText(error));
}
