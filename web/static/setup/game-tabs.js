import { GAMES, gameName } from '../games/index.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';

/**
 * Links to the same page for each game.
 * @type {(current: Wire.GameKind, linkTo: (game: Wire.GameKind) => string) => HTMLElement}
 */
export const gameTabs = (current, linkTo) =>
  h(
    'nav.tabs',
    { 'aria-label': t('nav.games') },
    GAMES.map((game) =>
      h('a', { href: linkTo(game), 'aria-current': game === current ? 'page' : null }, gameName(game)),
    ),
  );
