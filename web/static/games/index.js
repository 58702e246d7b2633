/**
 * What a board draws. It knows no rules.
 * @typedef {object} View
 * @property {Wire.Position} position
 * @property {Wire.Seat} [near] The seat at the viewer's end.
 * @property {string[]} [names] By seat, for screen readers.
 * @property {Wire.Move[][]} [legal] By seat, what this viewer may choose now.
 * @property {Wire.SeatMove[]} [last] The moves that led here.
 * @property {Wire.SeatMove | null} [chosen] A move that is sent or secret, and not played yet.
 * @property {Mark[]} [marks] Remarks on moves.
 * @property {(place: number) => void} [edit] Makes every hole or point a control, numbered as in steps or from `a`.
 */
/** @typedef {Wire.SeatMove & { text: string, tone: string }} Mark */
/**
 * @typedef {object} Board
 * @property {HTMLElement} element It fills its parent, which must have a height.
 * @property {(view: View) => void} show
 * @property {(steps: Wire.Step[], tempo: import('./tempo.js').Tempo) => Promise<void>} play Animates from the view shown.
 */
/** @typedef {{ onMove?: (move: Wire.SeatMove) => void, picture?: boolean, signal: AbortSignal }} BoardOptions */

/** @type {Record<Wire.GameKind, () => Promise<{ createBoard: (game: Wire.GameKind, options: BoardOptions) => Board }>>} */
const BOARDS = {
  kalah: () => import('./mancala/board.js'),
  sungka: () => import('./mancala/board.js'),
  watermelon: () => import('./watermelon/board.js'),
};

export const GAMES = /** @type {Wire.GameKind[]} */ (Object.keys(BOARDS));
export const SEATS = /** @type {const} */ ([0, 1]);

/** @type {(game: Wire.GameKind, options: BoardOptions) => Promise<Board>} */
export const loadBoard = async (game, options) => (await BOARDS[game]()).createBoard(game, options);

/**
 * Each seat's seeds in store, or its pieces.
 * @param {Wire.Position} position
 */
export function scores(position) {
  if ('stores' in position) return position.stores;
  return SEATS.map((seat) => position.board.split(String(seat)).length - 1 + position.to_place[seat]);
}
