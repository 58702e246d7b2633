import { api, nullIfNotFound } from '../lib/api.js';

/** @typedef {Pick<Wire.NewReport, 'kind' | 'subject' | 'room'>} Thing */

/**
 * For a moderator. A name is not taken down here, but by a rename.
 * @param {Thing} thing
 */
export async function takeDown({ kind, subject, room }) {
  const path = kind === 'line' ? `rooms/${room}/chat` : kind === 'game' ? 'rooms' : 'tournaments';
  await api('DELETE', `/admin/${path}/${subject}`, { repeatable: true }).catch(nullIfNotFound);
}
