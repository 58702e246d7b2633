/**
 * A rule to try: a position with seat 0 to move, and the step that shows the rule at work.
 * @typedef {{ name: string, line: Omit<Wire.Line, 'game'>, goal?: Wire.Step['step'] }} Lesson
 */

/** @type {(own: number[], other: number[], stores?: number[], rules?: object) => Lesson['line']} */
const mancala = (own, other, stores = [0, 0], rules = {}) => ({
  rules: { pits: own.length, ...rules },
  start: { position: { pits: [own, other], stores }, seat: 0 },
});

/** @type {(own: string, other: string) => Lesson['line']} */
function watermelon(own, other) {
  const board = [...'abcdefghijklmnopqrstu'].map((point) =>
    own.includes(point) ? '0' : other.includes(point) ? '1' : '.',
  );
  return { start: { position: { board: board.join(''), to_place: [0, 0] }, seat: 0 } };
}

/** @type {Record<Wire.GameKind, Lesson[]>} */
export const LESSONS = {
  kalah: [
    { name: 'sow', line: mancala([2, 2, 4, 4], [3, 3, 3, 3]) },
    { name: 'again', line: mancala([2, 3, 1, 4], [2, 2, 2, 2]), goal: 'again' },
    { name: 'capture', line: mancala([0, 1, 0, 3], [2, 6, 1, 2]), goal: 'capture' },
    { name: 'end', line: mancala([0, 0, 0, 1], [1, 0, 2, 0], [12, 8]), goal: 'sweep' },
  ],
  sungka: [
    { name: 'sow', line: mancala([0, 0, 0, 4, 3], [0, 0, 2, 2, 2]) },
    { name: 'relay', line: mancala([2, 0, 3, 0, 0], [0, 2, 0, 2, 1]), goal: 'relay' },
    { name: 'again', line: mancala([1, 0, 3, 0, 2], [0, 2, 0, 1, 0]), goal: 'again' },
    { name: 'capture', line: mancala([0, 2, 0, 0, 2], [0, 7, 0, 1, 2]), goal: 'capture' },
    { name: 'race', line: { rules: { pits: 5, seeds: 3 }, moves: [{ seat: 1, move: '3' }] } },
    {
      name: 'rounds',
      line: mancala([0, 0, 0, 0, 1], [0, 0, 0, 0, 0], [19, 10], { seeds: 3, rounds: 2 }),
      goal: 'round',
    },
  ],
  watermelon: [
    { name: 'place', line: {} },
    { name: 'step', line: { rules: { setup: 'fixed' } } },
    { name: 'capture', line: watermelon('blqt', 'aegi'), goal: 'remove' },
    { name: 'group', line: watermelon('lmd', 'abgis'), goal: 'remove' },
    { name: 'end', line: watermelon('qrto', 'uck'), goal: 'remove' },
  ],
};
