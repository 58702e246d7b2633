// How many names and boards a screen has room for. Lengths are in em, as in projector.css.

/** @typedef {{ width: number, height: number }} Size */

const ROW_HEIGHT = 1.6;
const COLUMN_WIDTH = 15;
const LONE_COLUMN_WIDTH = 19;
/** Beside boards, the standings take no more than this much of the width. */
const STANDINGS_SHARE = 0.42;
const GAP = 0.5;
/** A board's two names. */
const NAMES_HEIGHT = 2.9;
/** The smallest boards that can be followed from the back of a room, with their names. */
const SMALLEST = { wide: { width: 10.5, height: 6.6, ratio: 2 }, square: { width: 10.5, height: 8.2, ratio: 1 } };
/** Each takes a socket. */
const MOST_BOARDS = 30;
/** The most that the server sends at once. */
const MOST_ROWS = 200;

/**
 * The size of pages that are as full as each other.
 * @type {(total: number, most: number) => number}
 */
const evenly = (total, most) => Math.ceil(total / Math.ceil(total / most)) || 1;

/**
 * The standings, in as few columns as hold them, or else a page at a time.
 * @type {(room: Size, total: number, isAlone: boolean) => { columns: number, rows: number, size: number, width: number }}
 */
export function standingsLayout({ width, height }, total, isAlone) {
  const mostRows = Math.max(1, Math.floor(height / ROW_HEIGHT));
  const mostColumns = Math.max(1, Math.floor((width * (isAlone ? 1 : STANDINGS_SHARE)) / COLUMN_WIDTH));
  const size = evenly(total, Math.min(mostRows * mostColumns, MOST_ROWS));
  const columns = Math.ceil(size / mostRows);
  const wanted = columns > 1 ? columns * COLUMN_WIDTH : LONE_COLUMN_WIDTH;
  return { columns, rows: Math.ceil(size / columns), size, width: isAlone ? width : wanted };
}

/**
 * The grid in which the boards of one page come out largest.
 * @type {(room: Size, total: number, shape: string) => { columns: number, rows: number, size: number }}
 */
export function wallLayout({ width, height }, total, shape) {
  const smallest = shape === 'square' ? SMALLEST.square : SMALLEST.wide;
  const mostColumns = Math.max(1, Math.floor((width + GAP) / (smallest.width + GAP)));
  const mostRows = Math.max(1, Math.floor((height + GAP) / (smallest.height + GAP)));
  const size = evenly(total, Math.min(mostColumns * mostRows, MOST_BOARDS));
  const grids = Array.from({ length: mostColumns }, (_, at) => ({ columns: at + 1, rows: Math.ceil(size / (at + 1)) }));
  /** @param {{ columns: number, rows: number }} grid */
  const boardWidth = ({ columns, rows }) => Math.min(width / columns, (height / rows - NAMES_HEIGHT) * smallest.ratio);
  const [best] = grids.filter(({ rows }) => rows <= mostRows).sort((a, b) => boardWidth(b) - boardWidth(a));
  return { ...best, size };
}
