import { gameName } from '../games/index.js';
import { ensureSession } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { session } from '../lib/storage.js';
import { describeSetup } from '../setup/describe.js';
import { field, form } from '../ui/controls.js';
import { shorten } from '../ui/seats.js';

/**
 * What anyone but the room's maker sees while a seat is free.
 * @type {(room: import('./room.js').Room, host: string) => HTMLElement}
 */
export function joinCard(room, host) {
  const { game } = room.match;
  const name = h('input', {
    value: session.get()?.player.name,
    autocomplete: 'nickname',
    placeholder: t('optional'),
    enterkeyhint: 'go',
  });
  const join = async () => {
    await ensureSession(name.value.trim());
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
    form(join, field(t('name'), name), h('button.primary', { 'data-join': true }, t('join.go'))),
    h('a.button.quiet', { href: href(`/learn/${game}`), target: '_blank' }, t('table.learn')),
  );
}
