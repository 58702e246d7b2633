// At the top of a pupil's home page: who they are, and the way to their class.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { session } from '../lib/storage.js';
import { findMyClass } from '../players/my-class.js';

/** @param {{ signal: AbortSignal }} context */
export async function render({ signal }) {
  const answer = await findMyClass(signal);
  if (!answer) return null;
  return h(
    'section.card.row.spread.my-class',
    h('div.stack.person', h('strong', h('bdi', session.get()?.player.name)), h('bdi.muted', answer.class?.name)),
    h('a.button.primary', { href: href('/class') }, t('nav.class')),
  );
}
