import { MancalaBoard } from '../mancala/board.js';
import { PLANK } from '../mancala/plank.js';

export const styles = ['games/mancala/board.css'];

/** @type {import('../types.d.ts').BoardModule['createBoard']} */
export const createBoard = (kind, options) => new MancalaBoard(kind, PLANK, options);
