// The ways to sign in: by a password, a code, a new account or a recovery code.
import { ApiError, api, forgetIfUnknown } from '../lib/api.js';
import { playersHere, registration } from '../lib/session.js';
import { session, stored } from '../lib/storage.js';
import { checkRoomForPlayer, playAs } from './device.js';

/** Kept after signing out. With one, other people's wrong guesses don't rate-limit the owner's sign-in here. */
const deviceKeys = stored('deviceKeys', /** @type {[name: string, key: string][]} */ ([]));
const MAX_KEYS = 50;
/** Longer than a request may take. */
const REGISTRATION_WAIT_MS = 45_000;
const MOST_UNANSWERED = 3;

/**
 * What the account page must show after a sign-in: a new recovery code, or the guest who played until then.
 * @type {{ playerId?: string, recoveryCode?: Promise<string>, guestId?: string }}
 */
export const followUp = {};

/** @param {string} name */
const folded = (name) => name.normalize('NFKC').trim().toLowerCase();

/** With no key, it forgets the name. @type {(name: string, key?: string | null) => void} */
export function keepDeviceKey(name, key) {
  const others = deviceKeys.get().filter(([known]) => known !== folded(name));
  deviceKeys.set(key ? [...others.slice(1 - MAX_KEYS), [folded(name), key]] : others);
}

/** @param {string} password */
export const newRecoveryCode = (password) =>
  api('POST', '/me/recovery-code', { body: { password }, repeatable: true }).then(
    (/** @type {Wire.RecoveryCode} */ { code }) => code,
  );

/** @param {Wire.Session} answer */
function enter(answer) {
  const { player, device_key } = answer;
  const before = session.get()?.player;
  // A merge is offered only to an account that is new on this device. Two who already share it are two people.
  const isNewHere = !playersHere().some((kept) => kept.player.id === player.id);
  const guestId = player.account && isNewHere && before && !before.account ? before.id : undefined;
  if (device_key) keepDeviceKey(player.name, device_key);
  playAs(answer);
  Object.assign(followUp, { playerId: player.id, guestId, recoveryCode: undefined });
}

/** @type {(answer: Wire.Session, password: string) => void} */
function enterWithNewCode(answer, password) {
  enter(answer);
  followUp.recoveryCode = newRecoveryCode(password);
}

/** @type {(name: string, password: string) => Promise<Wire.Session>} */
const requestSession = (name, password) =>
  api('POST', '/sessions', { body: { name, password, device_key: new Map(deviceKeys.get()).get(folded(name)) } });

/** @type {(error: unknown, ...codes: string[]) => boolean} */
const hasCode = (error, ...codes) => error instanceof ApiError && codes.includes(error.code);
/** @param {unknown} error */
const isUnanswered = (error) => error instanceof ApiError && error.isTransient;

/**
 * A request whose answer was lost has happened if its password now works.
 * @type {(names: string[], password: string) => Promise<Wire.Session | undefined>}
 */
async function tryPassword(names, password) {
  for (const name of new Set(names)) {
    try {
      return await requestSession(name, password);
    } catch (error) {
      if (!hasCode(error, 'unauthorized')) throw error;
    }
  }
}

/** @type {(name: string, password: string) => Promise<void>} */
export async function signIn(name, password) {
  checkRoomForPlayer();
  enter(await requestSession(name, password));
}

/** @type {(code: string, isReusable: boolean) => Promise<void>} */
export async function signInByCode(code, isReusable) {
  checkRoomForPlayer();
  enter(await api('POST', '/sessions', { body: { code }, repeatable: isReusable }));
}

/**
 * Makes an account, of the guest who plays if there is one. Safe to try again.
 * @type {(name: string, password: string, link?: { setupSecret?: string, invitation?: string }) => Promise<void>}
 */
export async function register(name, password, { setupSecret, invitation } = {}) {
  const guest = session.get();
  if (!guest) checkRoomForPlayer();
  const unanswered = registration.get().names;
  const names = [name, ...unanswered].slice(0, MOST_UNANSWERED);
  registration.set({ names, waitUntil: Date.now() + REGISTRATION_WAIT_MS });
  /** @type {Wire.Session | undefined} */
  let answer;
  try {
    answer = await api('POST', setupSecret ? '/administrators' : '/accounts', {
      body: { name, password, secret: setupSecret, invitation },
    });
  } catch (error) {
    if (isUnanswered(error)) answer = await tryPassword(names, password);
    else {
      const isLinkSpent = error instanceof ApiError && /^(setup_link_over|invitation_)/.test(error.problem.cause ?? '');
      if (isLinkSpent || hasCode(error, 'unauthorized', 'name_taken')) answer = await tryPassword(unanswered, password);
      if (!answer) registration.set({ names: unanswered, waitUntil: 0 });
      if (!answer && guest && hasCode(error, 'unauthorized')) await forgetIfUnknown(guest.token);
    }
    if (!answer) throw error;
  }
  if (answer) enterWithNewCode(answer, password);
  registration.set({ names: [], waitUntil: 0 });
}

/** Sets a new password. Safe to try again. @type {(name: string, code: string, password: string) => Promise<void>} */
export async function recover(name, code, password) {
  checkRoomForPlayer();
  const body = { name, code, new_password: password };
  const answer = await api('POST', '/recoveries', { body }).catch(async (error) => {
    const mayBeDone = isUnanswered(error) || hasCode(error, 'unauthorized');
    return (mayBeDone && (await tryPassword([name], password).catch(() => null))) || Promise.reject(error);
  });
  enterWithNewCode(answer, password);
}
