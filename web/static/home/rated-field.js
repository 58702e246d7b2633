import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { hasAccount } from '../ui/accounts.js';
import { checkbox } from '../ui/controls.js';

export const strings = ['ui/strings'];

/** Lets an account make its invitation a rated one. @param {{ room: Partial<Wire.NewRoom>, changed: () => void }} context */
export function render({ room, changed }) {
  const terms = h('small', { role: 'status' });
  /** @param {boolean} rated */
  const choose = (rated) => {
    room.rated = rated;
    fill(terms, rated && t('rated.terms'));
    changed();
  };
  return hasAccount() && h('div', checkbox(t('rated'), false, choose), terms);
}
