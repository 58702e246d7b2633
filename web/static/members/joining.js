// Joining by an invitation, with just a name.
import { ApiError, api } from '../lib/api.js';
import { stored } from '../lib/storage.js';
import { checkRoomForPlayer, playAs } from '../players/device.js';

/** Kept until an answer comes. The same key finds the same guest, though the first try has used the link up. */
const attempt = stored('joining', /** @type {{ invitation: string, retry_key: string } | null} */ (null));

/** @param {string} invitation */
export const hasUnansweredJoin = (invitation) => attempt.get()?.invitation === invitation;

/** @type {(invitation: string, name: string) => Promise<void>} */
export async function joinAsGuest(invitation, name) {
  checkRoomForPlayer();
  const wasUnanswered = hasUnansweredJoin(invitation);
  const retry_key = crypto.getRandomValues(new Uint32Array(6)).join('-');
  if (!wasUnanswered) attempt.set({ invitation, retry_key });
  try {
    const guest = await api('POST', '/guests', { body: { ...attempt.get(), name }, repeatable: true });
    attempt.set(null);
    playAs(guest);
  } catch (error) {
    if (error instanceof ApiError && (error.code === 'forbidden' || !(error.isTransient || wasUnanswered)))
      attempt.set(null);
    throw error;
  }
}
