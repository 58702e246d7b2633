// A line of play in an address, as the analysis board and a class's friendly games take it.
import { DEFAULT_GAME, knownGame } from '../games/index.js';
import { href } from '../lib/paths.js';

/** @typedef {Wire.Line & { moves: Wire.SeatMove[] }} Line */

/**
 * The analysis board at a line's `ply`. The line is in the fragment, so that any length fits.
 * @type {(line: Line, ply: number) => string}
 */
export const analysisPath = (line, ply) => `/analysis${lineFragment(line, ply)}`;

/** @type {(line: Line, ply: number) => string} */
export function lineFragment({ game, rules, start, moves }, ply) {
  const parts = new URLSearchParams({ game, rules: JSON.stringify(rules ?? {}) });
  if (start) parts.set('start', JSON.stringify(start));
  parts.set('moves', moves.map(({ seat, move }) => `${seat}.${move}`).join('_'));
  parts.set('ply', String(ply));
  return `#${parts}`;
}

/** @type {(line: Line, ply: number) => string} */
export const analysisLink = (line, ply) => href(analysisPath(line, ply));

/**
 * The inverse of `lineFragment`. The server checks the line.
 * @returns {{ line: Line, ply: number }}
 */
export function lineInAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const read = (/** @type {string} */ name) => {
    try {
      return JSON.parse(parts.get(name) ?? 'null');
    } catch {
      return parts.get(name);
    }
  };
  const made = [...(parts.get('moves') ?? '').matchAll(/([01])\.([^_]+)/g)];
  const moves = made.map(([, seat, move]) => ({ seat: /** @type {Wire.Seat} */ (Number(seat)), move }));
  const game = knownGame(parts.get('game') ?? DEFAULT_GAME);
  const ply = Number.parseInt(parts.get('ply') ?? '', 10);
  return {
    line: { game, rules: read('rules'), start: read('start'), moves },
    ply: ply >= 0 ? Math.min(ply, moves.length) : moves.length,
  };
}
