// Sends the puzzles and lessons that wait, each with the token of the player who did it. Loading it starts it.
import { ApiError, api, backoff } from '../lib/api.js';
import { playersHere } from '../lib/session.js';
import { session } from '../lib/storage.js';
import { claimRecent, dismiss, dropExpired, markDelayed, waiting, watch } from './practice.js';

/** The server will never take these. */
const FINAL = ['bad_request', 'illegal_move', 'not_found'];
/** These last until the player signs in again. */
const SHUT_OUT = ['unauthorized', 'forbidden'];

let timer = 0;
let failures = 0;
let isSending = false;
/** @type {Set<string>} */
const refusedTokens = new Set();

const sendable = () =>
  playersHere().flatMap(({ token, player }) =>
    token && !refusedTokens.has(token) ? waiting(player.id).map((entry) => ({ entry, token })) : [],
  );

/** Settles an entry, or throws if it must wait. @type {(entry: import('./practice.js').Entry, token: string) => Promise<void>} */
async function deliver(entry, token) {
  const { game, puzzle, attempt, lesson } = entry;
  const path = puzzle ? `/me/puzzles/${game}/${puzzle}/attempts` : '/me/lessons';
  try {
    await api('POST', path, { body: attempt ?? { game, lesson }, token });
  } catch (error) {
    const code = error instanceof ApiError ? error.code : 'other';
    if (FINAL.includes(code)) return dismiss(entry);
    if (!SHUT_OUT.includes(code)) throw error;
    refusedTokens.add(token);
    return markDelayed(entry);
  }
  dismiss(entry);
}

async function sendAll() {
  if (isSending) return;
  isSending = true;
  clearTimeout(timer);
  /** By token, how long to wait. One player's limit holds up no other. @type {Map<string, number>} */
  const waits = new Map();
  for (let next; (next = sendable().find(({ token }) => !waits.has(token)));) {
    const { entry, token } = next;
    await deliver(entry, token).catch((error) => waits.set(token, error.problem?.retry_after_ms ?? 0));
  }
  sendable().forEach(({ entry }) => markDelayed(entry));
  failures = waits.size ? failures + 1 : 0;
  if (failures) timer = setTimeout(sendAll, Math.min(...waits.values()) + backoff(failures));
  isSending = false;
}

dropExpired();
claimRecent();
session.watch(claimRecent);
watch(sendAll);
addEventListener('online', sendAll);
sendAll();
