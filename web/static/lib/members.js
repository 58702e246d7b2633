// Whether the site is for members only, and whether the reader is shut out of it.
import { session } from './storage.js';

let isClosed = Boolean(document.querySelector('meta[name=members-only]'));
let bannedToken = '';

export const isMembersOnly = () => isClosed;

export const isOutsider = () => isClosed && (session.get()?.token ?? bannedToken) === bannedToken;

/**
 * Says whether a refusal is a closed site's, and then fires `shutout`. The site may have closed since the page loaded.
 * @type {(problem: { cause?: string | null }, token?: string) => boolean}
 */
export function noteRefusal({ cause }, token = '') {
  if (!['members_only', 'member_banned', 'needs_invitation'].includes(cause ?? '')) return false;
  isClosed = true;
  if (cause === 'member_banned' && token) bannedToken = token;
  return dispatchEvent(new Event('shutout'));
}
