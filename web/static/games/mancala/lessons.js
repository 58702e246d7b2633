/**
 * A lesson's position, with seat 0 to move.
 * @type {(own: number[], other: number[], stores?: number[], rules?: object) => import('../types.d.ts').Lesson['line']}
 */
export const startFrom = (own, other, stores = [0, 0], rules = {}) => ({
  rules: { pits: own.length, ...rules },
  start: { position: { pits: [own, other], stores }, seat: 0 },
});
