// Players coming to this device and leaving it. Only what the reader has asked for calls these.
import { ApiError, api, createGuest, ensureSession } from '../lib/api.js';
import { href } from '../lib/paths.js';
import { keep, keptPlayers, playersHere, signOutNotice, tokensToRevoke } from '../lib/session.js';
import { session } from '../lib/storage.js';
import { dismissAllOf, handOver } from '../outbox/outbox.js';
import * as practice from '../outbox/practice.js';

/** As many as the server's cookie holds. */
const MOST_PLAYERS = 50;
const MARK_LENGTH = 8;
const MARK_LIFE_S = 400 * 24 * 3600;

/** Call it before a code is spent or a guest is made, since nobody may be dropped to make room. */
export function checkRoomForPlayer() {
  if (playersHere().filter(({ token }) => token).length < MOST_PLAYERS) return;
  throw new ApiError({ code: 'too_many_players', values: { most: String(MOST_PLAYERS) } });
}

/**
 * Has the server revoke a token, as soon as it can be reached. No script can delete the cookie that holds the token, so
 * a second cookie marks it as signed out, in case this page's storage is cleared first.
 * @param {string} token
 */
function revoke(token) {
  const tokens = [...tokensToRevoke.get(), token].slice(-MOST_PLAYERS);
  const marks = tokens.map((each) => each.slice(-MARK_LENGTH)).join('.');
  document.cookie = `melonpit_signed_out=${marks}; Path=${href('/')}; Max-Age=${MARK_LIFE_S}; SameSite=Lax`;
  tokensToRevoke.set(tokens);
}

/** Makes this the player who plays. A guest who played is kept, and an account is left to need its password. @param {Wire.Session} next */
export function playAs({ token, player }) {
  const before = session.get();
  if (before?.player.account && before.token !== token) {
    revoke(before.token);
    keep({ player: before.player });
  } else if (before) keep(before);
  const replaced = keptPlayers.get().find((kept) => kept.player.id === player.id)?.token;
  if (replaced && replaced !== token) revoke(replaced);
  keep({ token, player });
  signOutNotice.set(null);
  session.set({ token, player });
}

/** @param {string} name Blank for one that the server gives. */
export async function addGuest(name) {
  checkRoomForPlayer();
  playAs(await createGuest(name));
}

/** Takes a player off this device. It needs no connection. @param {import('../lib/session.js').KeptPlayer} entry */
export function signOut({ token, player }) {
  if (token) revoke(token);
  dismissAllOf(player.id);
  keptPlayers.set(keptPlayers.get().filter((kept) => kept.player.id !== player.id));
  // A deletion's refusal of the token may have come before its answer.
  if (signOutNotice.get()?.id === player.id) signOutNotice.set(null);
  if (session.get()?.player.id === player.id) session.set(null);
  dispatchEvent(new CustomEvent('signedout', { detail: { token, player } }));
}

/** Gives a guest's games to the account that plays, and says how many. @param {Wire.Session} guest */
export async function mergeGuest(guest) {
  const account = await ensureSession();
  const body = { guest_token: guest.token };
  /** @type {{ games: number }} */
  const { games } = await api('POST', '/me/merge', { body, token: account.token, repeatable: true });
  handOver(guest.player.id, account.player.id);
  practice.handOver(practice.waiting(guest.player.id), account.player.id);
  signOut(guest);
  return games;
}
