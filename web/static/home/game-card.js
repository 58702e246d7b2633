import { gameName, loadBoard, loadedGame } from '../games/index.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';

/**
 * A radio button drawn as a card, with a picture of the game's board.
 * @type {(game: Wire.GameKind, checked: boolean, choose: () => void, signal: AbortSignal) => Promise<HTMLElement>}
 */
export async function gameCard(game, checked, choose, signal) {
  const board = await loadBoard(game, { picture: true, signal });
  const { position, light, dark } = loadedGame(game).picture;
  board.show({ position });
  const picture = h('span.picture', { 'aria-hidden': true }, board.element);
  const card = h(
    'label.game',
    h('input', { type: 'radio', name: 'game', value: game, checked, onchange: choose }),
    h('span.face', picture, h('strong', gameName(game)), h('small', t(`${game}.about`))),
  );
  card.style.setProperty('--light', light);
  card.style.setProperty('--dark', dark);
  return card;
}
