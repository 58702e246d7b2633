// The audit log as a list. It needs admin/strings and admin/strings/log.
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatTime, hasString, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { pagedList } from '../ui/paged.js';

/** The rules page may have 20,000 characters. */
const LONGEST_VALUE = 200;

/** A newer server may log what this page has no words for. @type {(key: string, otherwise: string) => string} */
const worded = (key, otherwise) => (hasString(key) ? t(key) : otherwise);

/** @type {(key: string, value: unknown) => string} */
function valueText(key, value) {
  if (typeof value === 'boolean') return t(value ? 'audit.yes' : 'audit.no');
  if (value === null || value === '') return t('audit.empty');
  const letters = [...String(value)];
  if (letters.length > LONGEST_VALUE) return `${letters.slice(0, LONGEST_VALUE).join('')}…`;
  return worded(key === 'role' ? `admin.role.${value}` : `audit.value.${key}.${value}`, String(value));
}

/** @type {(entry: Wire.AuditEntry, withPlayer: boolean) => HTMLElement} */
function entryItem({ at, actor, action, player, details }, withPlayer) {
  const pairs = Object.entries(details).map(([key, value]) =>
    h('span', t('audit.pair', { label: worded(`audit.key.${key}`, key), value: valueText(key, value) })),
  );
  const words = h(
    'span.admin-words',
    h('strong', worded(`audit.act.${action}`, action)),
    withPlayer &&
      player &&
      h('span', h('a', { href: href(`/admin/players/${player.id}`) }, t('audit.about', { name: player.name }))),
    pairs,
    h('small', actor ? t('audit.by', { actor: actor.name }) : t('audit.commandLine'), ' · ', formatTime(at)),
  );
  return h('div.item', { tabindex: -1 }, words);
}

/** @type {(signal: AbortSignal, subject?: string) => Promise<HTMLElement>} */
export const logList = (signal, subject) =>
  pagedList(async (cursor) => {
    /** @type {Wire.AuditLog} */
    const { entries, next } = await api('GET', '/admin/log', { query: { subject, cursor }, signal });
    return { items: entries.map((entry) => entryItem(entry, !subject)), next };
  }, t('audit.none'));
