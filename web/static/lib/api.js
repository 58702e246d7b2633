import { hasString, isGivenName, language, loadStrings, t, translateGivenName } from './i18n.js';
import { isMembersOnly, noteRefusal } from './members.js';
import { href } from './paths.js';
import { adoptSessions, dropToken, heldTokens, keep, signOutNotice, updatePlayer } from './session.js';
import { session } from './storage.js';

const ANSWER_WITHIN_MS = 20_000;
const ATTEMPTS = 4;
const SYNC_AGAIN_MS = 10_000;
/** Later than this, the same call is taken as meant anew. */
const KEY_LIFE_MS = 600_000;
/** The host may change a switch while a page is open. */
const SITE_LIFE_MS = 60_000;

/** A refusal by the server, or a failure with a code of the client's own, such as `offline`. */
export class ApiError extends Error {
  /** @param {Omit<Partial<Wire.Problem>, 'code'> & { code: string }} problem */
  constructor(problem) {
    super(problem.detail);
    this.code = problem.code;
    this.problem = problem;
  }

  /** Whether sending the same again may succeed. */
  get isTransient() {
    return this.code === 'offline' || this.code === 'unavailable';
  }

  /** The same, after a wait that a limit may ask for. */
  get mayPassLater() {
    return this.isTransient || this.code === 'rate_limited';
  }
}

/**
 * For `catch`, where a thing may be gone: another device, or a try whose answer was lost, may have deleted it.
 * @param {unknown} error
 */
export function nullIfNotFound(error) {
  if (error instanceof ApiError && error.code === 'not_found') return null;
  throw error;
}

/**
 * `signal.throwIfAborted()`, which Chrome has only from version 100.
 * @param {AbortSignal} [signal]
 */
export function stopIfAborted(signal) {
  if (signal?.aborted) throw new DOMException('The reader has left', 'AbortError');
}

/**
 * The server's refusal as an error, once the words for its cause have come.
 * @param {ApiError['problem']} problem
 */
export async function refusal(problem) {
  if (problem.cause) await loadStrings('lib/strings/causes').catch(() => {});
  return new ApiError(problem);
}

/**
 * What to tell the reader about a failure, in their language.
 * @param {unknown} error
 */
export function errorText(error) {
  if (!(error instanceof ApiError)) return t('error.other');
  const { cause, code, retry_after_ms, values } = error.problem;
  const key = [`cause.${cause}`, `error.${code}`].find(hasString) ?? 'error.other';
  const summary = t(key, { seconds: Math.ceil((retry_after_ms ?? 1000) / 1000), ...values });
  // Only the server's English says exactly what is wrong with these.
  const isVague = ['error.bad_request', 'error.forbidden', 'error.other', 'cause.bad_record'].includes(key);
  if (!error.message || !isVague) return summary;
  return language === 'en'
    ? error.message.replace(/^./, (first) => first.toUpperCase())
    : `${summary} (${error.message})`;
}

/**
 * Reads an answer or a frame. The names that the server gave to players come out in the reader's language.
 * @param {string} text
 */
export const parseAnswer = (text) =>
  JSON.parse(text, (_, value) => {
    const isUnregisteredPlayer = value?.id && value.name && !value.account && !value.status;
    return isUnregisteredPlayer ? { ...value, name: translateGivenName(value.name) } : value;
  });

/**
 * @typedef {object} Options
 * @property {import('./paths.js').Query} [query]
 * @property {unknown} [body] Sent as JSON, or as it is if a Blob.
 * @property {boolean} [asPlayer] Become a guest first, if this browser is nobody yet.
 * @property {boolean} [repeatable] Safe to send again when no answer comes. Every GET is.
 * @property {boolean} [idempotencyKey] For `api`: until this call has succeeded, making it again creates nothing more.
 * @property {boolean} [minimal] The answer's body may be left out.
 * @property {string} [token] Call with this token only, whoever plays by then.
 * @property {AbortSignal} [signal]
 */

/**
 * Calls a route under /api/v1, and throws an ApiError unless it succeeds.
 * @type {(method: string, path: string, options?: Options, key?: string) => Promise<Response>}
 */
export async function request(method, path, options = {}, key) {
  const repeatable = method === 'GET' || options.repeatable || key;
  // Another try is by the same player, whoever plays by then.
  let token = options.token ?? (options.asPlayer ? await ensureSession() : session.get())?.token;
  for (let attempt = 1; ; attempt++) {
    try {
      return await send(method, path, options, token, key);
    } catch (error) {
      if (!(error instanceof ApiError) || attempt === ATTEMPTS || !navigator.onLine) throw error;
      if (error.isTransient && repeatable) await new Promise((resume) => setTimeout(resume, backoff(attempt)));
      else {
        const wasSignedOut = error.code === 'unauthorized' && token && (await forgetIfUnknown(token));
        if (!wasSignedOut || method !== 'GET') throw error;
        // What anyone may read needs no token.
        token = undefined;
      }
    }
  }
}

/** @type {(method: string, path: string, options: Options, token?: string, key?: string) => Promise<Response>} */
async function send(method, path, { query, body, minimal, signal }, token, key) {
  stopIfAborted(signal);
  const headers = new Headers();
  const json = body !== undefined && !(body instanceof Blob);
  if (json) headers.set('Content-Type', 'application/json');
  if (token) headers.set('Authorization', `Bearer ${token}`);
  if (key) headers.set('Idempotency-Key', key);
  if (minimal) headers.set('Prefer', 'return=minimal');
  const stop = new AbortController();
  signal?.addEventListener('abort', () => stop.abort());
  const timer = setTimeout(() => stop.abort(), ANSWER_WITHIN_MS);
  // With no referrer at all, some browsers send `Origin: null`, which the server refuses.
  /** @type {RequestInit} */
  const init = {
    method,
    headers,
    body: json ? JSON.stringify(body) : body,
    signal: stop.signal,
    referrerPolicy: 'strict-origin',
  };
  const response = await fetch(href(`/api/v1${path}`, query), init).catch(() => null);
  clearTimeout(timer);
  stopIfAborted(signal);
  if (!response) throw new ApiError({ code: 'offline' });
  if (response.ok) return response;
  // A proxy's error page is not JSON.
  const problem = await response.json().catch(() => null);
  if (problem) noteRefusal(problem, token);
  throw await refusal(problem?.code ? problem : { code: response.status >= 500 ? 'unavailable' : 'other' });
}

/**
 * Drops a token if the server no longer knows it, and says whether that is so.
 * @param {string} token
 */
export async function forgetIfUnknown(token) {
  const unknown = await send('GET', '/me', {}, token).then(
    () => false,
    (error) => error.code === 'unauthorized',
  );
  if (unknown) dropToken(token);
  return unknown;
}

/**
 * The Idempotency-Key of each call that has yet to succeed, so that a second press sends the first one's.
 * @type {Map<string, { key: string, usedAt: number }>}
 */
const openKeys = new Map();

/** @param {string} call */
function keyFor(call) {
  const open = openKeys.get(call);
  const isRecent = open && Date.now() - open.usedAt < KEY_LIFE_MS;
  const key = isRecent ? open.key : crypto.getRandomValues(new Uint32Array(4)).join('-');
  openKeys.set(call, { key, usedAt: Date.now() });
  return key;
}

/**
 * A call's JSON answer, or null if it has none.
 * @type {(method: string, path: string, options?: Options) => Promise<any>}
 */
export async function api(method, path, options = {}) {
  const { body, idempotencyKey, signal } = options;
  const call = idempotencyKey ? path + (body instanceof Blob ? await body.text() : JSON.stringify(body)) : '';
  const response = await request(method, path, options, call && keyFor(call));
  const text = await response.text().catch(() => {
    stopIfAborted(signal);
    throw new ApiError({ code: 'offline' });
  });
  openKeys.delete(call);
  return text ? parseAnswer(text) : null;
}

/** The latest call of `syncCookie`, and the tokens that the cookie is known to match. */
let syncing = Promise.resolve();
let synced = '';
/** @type {ReturnType<typeof setTimeout> | undefined} */
let nextSync;

/** Renews the cookie, brings back the players that only it holds, and sends the sign-outs. */
export function syncCookie() {
  const held = () => JSON.stringify(heldTokens());
  const sync = async () => {
    for (let sent; (sent = held()) !== synced;) {
      const answer = await api('PUT', '/cookie', { body: heldTokens() });
      if (sent !== held()) continue;
      adoptSessions(answer);
      synced = held();
    }
  };
  syncing = syncing.then(sync, sync);
  syncing.catch(() => {
    clearTimeout(nextSync);
    nextSync = setTimeout(syncCookie, SYNC_AGAIN_MS);
  });
  return syncing;
}

/** @type {(name: string) => Promise<Wire.Session>} */
export const createGuest = (name) => api('POST', '/guests', { body: name ? { name } : {}, repeatable: true });

/** Whether a name box may name this player, who has not chosen a name yet. @param {Wire.Player} player */
export const isNameable = (player) => !player.account && isGivenName(player.name);

/** @type {Promise<void> | null} */
let firstGuest = null;

/**
 * The player who plays, or a new guest if this browser is nobody's. `name` never replaces one that was chosen.
 * @returns {Promise<Wire.Session>}
 */
export async function ensureSession(name = '') {
  if (!session.get()) await (firstGuest ??= becomeGuest(name).finally(() => (firstGuest = null)));
  const current = session.get();
  if (!current) throw new ApiError({ code: 'signed_out' });
  if (name && !isGivenName(name) && isNameable(current.player)) {
    updatePlayer(await api('PATCH', '/me', { body: { name }, repeatable: true }));
  }
  return current;
}

/** @param {string} name */
async function becomeGuest(name) {
  await syncCookie();
  if (session.get()) return;
  if (isMembersOnly()) throw await refusal({ code: 'unauthorized', cause: 'members_only' });
  // Setting it again brings the notice into view.
  if (signOutNotice.get()) return signOutNotice.set(signOutNotice.get());
  const guest = await createGuest(name);
  keep(guest);
  if (!session.get()) session.set(guest);
}

/**
 * How long to wait before another try. The jitter keeps a whole class from returning at once.
 * @param {number} attempt
 */
export const backoff = (attempt) => Math.min(250 * 2 ** attempt, 8000) * (0.5 + Math.random() / 2);

/** @type {Promise<Wire.SiteInfo> | undefined} */
let siteAnswer;
let siteAskedAt = 0;

/**
 * The public address, and what the host has turned on.
 * @returns {Promise<Wire.SiteInfo>}
 */
export function site() {
  if (siteAnswer && (Date.now() - siteAskedAt < SITE_LIFE_MS || !navigator.onLine)) return siteAnswer;
  const earlier = siteAnswer;
  siteAskedAt = Date.now();
  siteAnswer = api('GET', '/site').catch((error) => {
    siteAnswer = earlier;
    if (earlier) return earlier;
    throw error;
  });
  return siteAnswer;
}
