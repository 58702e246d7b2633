// Says why the board of a fair start looks uneven, until both seats have moved.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';

export const strings = ['rooms/strings/fair'];

/** @param {import('../table/panel.d.ts').PanelContext} context */
export function render({ room }) {
  const line = h('p.sentence', t('fair.uneven'));
  function update() {
    line.hidden = Boolean(room.state?.result) || new Set(room.moves.map(({ seat }) => seat)).size > 1;
  }
  room.listen(update);
  update();
  return line;
}
