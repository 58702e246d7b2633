// The calls that more than one of a teacher's pages makes.
import { api } from '../lib/api.js';
import { session } from '../lib/storage.js';
import { keepCodes } from './codes.js';

/** @type {(id: string, signal?: AbortSignal) => Promise<Wire.Class>} */
export const fetchClass = (id, signal) => api('GET', `/classes/${encodeURIComponent(id)}`, { signal });

/** Those who have made an account, left the site or been banned stay on the list, but get no cards or games. @param {Wire.Class} klass */
export const activePupils = ({ pupils }) => pupils.filter(({ status }) => status === 'pupil');

/** @type {(signal?: AbortSignal) => Promise<Wire.ClassSummary[]>} */
export async function myClasses(signal) {
  if (!session.get()) return [];
  /** @type {Wire.MyClasses} */
  const { classes } = await api('GET', '/me/classes', { signal });
  return classes;
}

/**
 * Makes a class of names, or of a tournament's pupils, and gives its id.
 * @param {Wire.NewClass} body
 */
export async function createClass(body) {
  /** @type {Wire.Enrolment} */
  const { id, pupils, expires_at } = await api('POST', '/classes', { body, asPlayer: true, idempotencyKey: true });
  keepCodes(pupils, expires_at);
  return id;
}

/**
 * Gets new codes for pupils, and keeps them on this computer.
 * `path` is their class's or their tournament's.
 * @type {(path: string, body: { players: string[], revoke?: boolean }) => Promise<void>}
 */
export async function issueCards(path, body) {
  /** @type {Wire.Cards} */
  const { cards, expires_at } = await api('POST', `${path}/cards`, { body, repeatable: true });
  keepCodes(cards, expires_at);
}

/** @type {(tournament: string, id: string, absent: string[]) => Promise<unknown>} */
export const enterClass = (tournament, id, absent) =>
  api('POST', `/tournaments/${tournament}/entrants`, { body: { class: id, absent }, idempotencyKey: true });
