import { h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { field } from '../../ui/controls.js';

const PIECES = 6;

/** @type {import('../types.d.ts').Editor<Wire.WatermelonPosition>} */
export const editor = {
  boardRules: ['setup'],
  tools: (names) => names.map((name, seat) => [String(seat), name]),
  // Points are numbered from `a`. A press on a piece of the tool's own seat takes it off.
  apply(position, point, seat) {
    const { board } = position;
    position.board = board.slice(0, point) + (board[point] === seat ? '.' : seat) + board.slice(point + 1);
  },
  copy: ({ board, to_place }) => ({ board, to_place: [...to_place] }),
  losses: ({ position, ply }) => (ply > 0 && !position.to_place.some(Boolean) ? [t('editor.loses.counts')] : []),
  empty: ({ board }) => ({ board: '.'.repeat(board.length), to_place: [0, 0] }),
  fields: ({ to_place }, names, { say }, changed) =>
    names.map((name, seat) => {
      const oninput = () => {
        to_place[seat] = input.valueAsNumber || 0;
        changed();
      };
      const input = h('input', { type: 'number', min: 0, max: PIECES, value: to_place[seat], oninput });
      return field(say('editor.toPlace', { name }), input);
    }),
};
