// What a room needs before it shows. `npm run bundle` joins each list into one file, which every page loads.

/** In the order of the cascade. */
export const FIRST_STYLES = [
  'ui/base.css',
  'ui/components.css',
  'games/board.css',
  'table/table.css',
  'games/mancala/board.css',
  'games/kalah/board.css',
  'games/watermelon/board.css',
];

export const FIRST_STRINGS = ['lib/strings', 'setup/strings', 'table/strings', 'rooms/strings'];
