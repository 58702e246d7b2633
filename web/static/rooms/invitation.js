import { gameName } from '../games/index.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { describeSetup } from '../setup/describe.js';
import { form } from '../ui/controls.js';
import { nameField } from '../ui/name-field.js';
import { shorten } from '../ui/seats.js';

/**
 * What anyone but the room's maker sees while a seat is free.
 * @type {(room: import('./room.js').Room, host: string) => HTMLElement}
 */
export function joinCard(room, host) {
  const { game } = room.match;
  const name = nameField(room.signal);
  const join = async () => {
    await name.ensurePlayer();
    room.join();
  };
  return h(
    'div.card.stack',
    h(
      'div.stack.tight',
      h('h2', t('join.title', { name: shorten(host, 32), game: gameName(game) })),
      h('p.muted', describeSetup(room.match)),
      room.match.rated && h('p.notice', t('join.rated')),
    ),
    form(join, name.element, h('button.primary', { 'data-join': true }, t('join.go'))),
    h('a.button.quiet', { href: href(`/learn/${game}`), target: '_blank' }, t('table.learn')),
  );
}
