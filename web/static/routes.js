/**
 * The pages, each loaded when it is first shown. After a change, run `npm run manifest` to tell the server.
 * @type {import('./lib/router.js').Routes}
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
