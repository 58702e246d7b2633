// Everything that a feature plugs into. Nothing here is loaded until it is needed.

/**
 * The pages, by path. The server reads these lines too, to tell a page from a wrong address and to
 * preload its modules, so keep each on one line.
 * @type {Record<string, () => Promise<import('./lib/router.js').Page>>}
 */
export const routes = {
  '/': () => import('./home/page.js'),
  '/r/:id': () => import('./rooms/page.js'),
  '/local': () => import('./local/page.js'),
  '/history': () => import('./history/page.js'),
  '/m/:id': () => import('./history/replay-page.js'),
  '/learn': () => import('./learn/page.js'),
  '/learn/:game': () => import('./learn/page.js'),
  '/lobby': () => import('./lobby/page.js'),
  '/leaderboard': () => import('./players/leaderboard-page.js'),
  '/p/:id': () => import('./players/profile-page.js'),
  '/account': () => import('./players/account-page.js'),
  '/analysis': () => import('./analysis/page.js'),
  '/puzzles': () => import('./analysis/puzzle-page.js'),
  '/puzzles/:game': () => import('./analysis/puzzle-page.js'),
  '/puzzles/:game/:id': () => import('./analysis/puzzle-page.js'),
  '/signin': () => import('./players/code-sign-in-page.js'),
  '/tournaments': () => import('./tournaments/list-page.js'),
  '/tournaments/new': () => import('./tournaments/new-page.js'),
  '/t/:id': () => import('./tournaments/page.js'),
  '/t/:id/boards': () => import('./tournaments/projector-page.js'),
  '/t/:id/cards': () => import('./tournaments/cards-page.js'),
  '/card': () => import('./tournaments/card-sign-in-page.js'),
  '/agents': () => import('./kgp/page.js'),
};

/** The links at the top of every page. Their labels are in strings/common. */
export const navigation = [
  { path: '/', label: 'nav.play' },
  { path: '/lobby', label: 'nav.lobby' },
  { path: '/tournaments', label: 'nav.tournaments' },
  { path: '/learn', label: 'nav.learn' },
  { path: '/puzzles', label: 'nav.puzzles' },
  { path: '/analysis', label: 'nav.analysis' },
  { path: '/history', label: 'nav.history' },
  { path: '/leaderboard', label: 'nav.leaderboard' },
];

/**
 * @template Context
 * @typedef {() => Promise<import('./lib/router.js').Part<Context>>} Plugin
 */

/** @type {Plugin<{ room: Partial<Wire.NewRoom> }>[]} Fields of an invitation. What they set on `room` overrides the form. */
export const invitationFields = [() => import('./home/rated-field.js')];

/** @type {Plugin<{ signal: AbortSignal }>[]} Cards on the home page, under the player's own games. */
export const homeSections = [() => import('./tournaments/home-card.js')];

/** @type {Plugin<import('./rooms/page.js').RoomContext>[]} Cards beside a room's board, under the moves. */
export const roomPanels = [() => import('./tournaments/room-panel.js'), () => import('./rooms/players-panel.js')];

/** @type {Plugin<void>[]} Started once, after the first page shows. What they draw stands in the masthead. */
export const services = [() => import('./challenges/events.js')];
