// What the frame's address asks for. It takes the place of the browser's own settings, so that no storage is read.
// This module must run before lib/i18n.js does.
import { settings } from '../lib/storage.js';

const query = new URLSearchParams(location.search);

/** @type {{ [Name in keyof typeof settings]: ReturnType<(typeof settings)[Name]['get']> }} */
const fixed = {
  language: query.get('lang') ?? 'auto',
  theme: ['light', 'dark'].find((theme) => theme === query.get('theme')) ?? 'auto',
  speed: 'normal',
  sound: false,
  confirmMoves: false,
  clockwise: false,
  notify: false,
};
for (const [name, value] of Object.entries(fixed)) {
  Object.assign(settings, { [name]: { get: () => value, set() {}, watch() {} } });
}

export const id = location.pathname.slice(location.pathname.lastIndexOf('/') + 1);
/** @type {Wire.Seat} */
export const near = query.get('side') === '1' ? 1 : 0;
/** Where a replay opens. NaN for its end. */
export const askedPly = Number.parseInt(query.get('ply') ?? '', 10);
