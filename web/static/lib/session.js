// The players on this device. `session` says which of them plays now.
import { lastSeen } from './last-seen.js';
import { session, stored } from './storage.js';

/** @typedef {{ player: Wire.Player, token?: string }} KeptPlayer With no token, they must sign in again. */

export const keptPlayers = stored('players', /** @type {KeptPlayer[]} */ ([]));
/** Tokens that have been signed out, until the server has heard of it. */
export const tokensToRevoke = stored('revoke', /** @type {string[]} */ ([]));
/** Set from when the server signs the player out until the reader chooses what to do. */
export const signOutNotice = stored(
  'signedOut',
  /** @type {Partial<Wire.Player> & { hasCard?: boolean } | null} */ (null),
);
/** Making an account replaces a guest's token, so until the answer comes a refusal proves nothing. */
export const registration = stored('registration', { names: /** @type {string[]} */ ([]), waitUntil: 0 });

/** The role of the player who last played, for the masthead. The server checks it for itself. */
export const knownRole = stored('role', /** @type {{ id: string, role: Wire.StaffRole } | null} */ (null));

/** @type {(id?: string | null, role?: Wire.StaffRole | null) => void} */
export const keepRole = (id, role) => knownRole.set(id && role ? { id, role } : null);

/** The list with a player added, or brought up to date in their place. @type {(list: KeptPlayer[], entry: KeptPlayer) => KeptPlayer[]} */
const withPlayer = (list, entry) => [...new Map([...list, entry].map((each) => [each.player.id, each])).values()];

/** Everyone on this device. The one who plays is among them even before the server has been asked. */
export function playersHere() {
  const current = session.get();
  const kept = keptPlayers.get();
  return current ? withPlayer(kept, current) : kept;
}

/** @param {KeptPlayer} entry */
export const keep = (entry) => keptPlayers.set(withPlayer(keptPlayers.get(), entry));

/** Takes in a name that may have been changed, here or elsewhere. @param {Wire.Player} player */
export function updatePlayer(player) {
  const current = session.get();
  if (current?.player.id !== player.id) return;
  keep({ token: current.token, player });
  if (current.player.name !== player.name) session.set({ ...current, player });
}

/** @param {string} token One that the server no longer knows. */
export function dropToken(token) {
  const entry = [session.get(), ...keptPlayers.get()].find((each) => each?.token === token);
  if (!entry || registration.get().waitUntil > Date.now()) return;
  const { id, account } = entry.player;
  // A pupil comes back by their card, and a shared tablet must keep no name that the teacher has erased.
  const hasCard = !account && lastSeen('class', id).get();
  if (hasCard) keptPlayers.set(keptPlayers.get().filter(({ player }) => player.id !== id));
  else keep({ player: entry.player });
  if (session.get()?.token === token) {
    signOutNotice.set(hasCard ? { hasCard: true } : entry.player);
    session.set(null);
  }
  dispatchEvent(new CustomEvent('signedout', { detail: entry }));
}

export const heldTokens = () => ({
  current: session.get()?.token,
  tokens: keptPlayers.get().flatMap(({ token }) => token ?? []),
  signed_out: tokensToRevoke.get(),
});

/** Takes in what the server made of `heldTokens` and the cookie. @param {Wire.BrowserSessions} answer */
export function adoptSessions({ sessions, current, was_signed_out, role }) {
  keepRole(current, role);
  const held = heldTokens();
  tokensToRevoke.set([]);
  for (const token of [held.current, ...held.tokens]) {
    if (token && !sessions.some((good) => good.token === token)) dropToken(token);
  }
  sessions.forEach(keep);
  const playing = sessions.find(({ player }) => player.id === current);
  if (playing && held.current) updatePlayer(playing.player);
  // A reader who has been told of a sign-out chooses for themself.
  if (held.current || signOutNotice.get()) return;
  if (playing) session.set(playing);
  else if (was_signed_out) signOutNotice.set({});
}
