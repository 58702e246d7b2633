import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { aboutLink } from '../ui/about-link.js';

/** How to reach the host, once the server has said. @param {AbortSignal} signal */
export function hostContact(signal) {
  const element = h('div.stack.tight');
  const show = (/** @type {Wire.About} */ { contact }) =>
    fill(element, Boolean(contact) && h('p.person', t('members.contact'), ' ', h('bdi', contact)), aboutLink());
  api('GET', '/about', { signal }).then(show, () => {});
  return element;
}
