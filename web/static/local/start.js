import { gameName } from '../games/index.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { button } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { localGame } from './saved-game.js';

export const strings = ['local/strings'];

/**
 * Starts a game on this device. It keeps only one, so an unfinished one is not replaced unasked.
 * @param {Omit<Wire.Line, 'moves'>} setup
 */
export function startLocalGame(setup) {
  const start = () => {
    localGame.set({ ...setup, moves: [] });
    return navigate(href('/local'));
  };
  const { game, moves, over } = localGame.get();
  if (over || !moves.length) return start();
  openDialog(
    t('local.unfinished.title'),
    h('p', t('local.unfinished.text', { game: gameName(game) })),
    h(
      'div.row.end',
      button(t('local.unfinished.replace'), start, { kind: 'danger' }),
      h('a.button.primary', { href: href('/local') }, t('local.unfinished.resume')),
    ),
  );
}
