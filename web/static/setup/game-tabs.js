import { GAMES, gameName } from '../games/index.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';

/**
 * Links to the same page for each game, or for each of `games`.
 * @type {(current: Wire.GameKind, linkTo: (game: Wire.GameKind) => string, games?: Wire.GameKind[]) => HTMLElement}
 */
export const gameTabs = (current, linkTo, games = GAMES) =>
  h(
    'nav.tabs',
    { 'aria-label': t('nav.games') },
    games.map((game) =>
      h('a', { href: linkTo(game), 'aria-current': game === current ? 'page' : null }, gameName(game)),
    ),
  );
