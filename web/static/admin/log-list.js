// The audit log as a list. It needs admin/strings and admin/strings/log, and with no subject admin/strings/settings.
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatTime, hasString, locale, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { pagedList } from '../ui/paged.js';

/** The rules page may have 20,000 characters. */
const LONGEST_VALUE = 200;
const DAY_S = 86_400;

/** A newer server may log what this page has no words for. @type {(key: string, otherwise: string) => string} */
const worded = (key, otherwise) => (hasString(key) ? t(key) : otherwise);

/** @param {unknown} value */
function plainText(value) {
  if (typeof value === 'boolean') return t(value ? 'audit.yes' : 'audit.no');
  if (value === null || value === '') return t('audit.empty');
  const letters = [...String(value)];
  return letters.slice(0, LONGEST_VALUE).join('') + (letters.length > LONGEST_VALUE ? '…' : '');
}

/** In the words of the Settings tab. @type {(key: string, value: unknown) => { label: string, value: string }} */
function settingPair(key, value) {
  const label = worded(`site.${key}`, key);
  if (key.startsWith('keep_')) {
    return { label, value: value ? (Number(value) / DAY_S).toLocaleString(locale) : t('site.forEver') };
  }
  const isChoice = ['chat', 'organisers', 'agent_organisers'].includes(key);
  return { label, value: isChoice ? worded(`site.${key}.${value}`, String(value)) : plainText(value) };
}

/** @type {(key: string, value: unknown) => string} */
function detailText(key, value) {
  if (key === 'expires_at' && value) return formatTime(String(value));
  if (key === 'most_uses' && !value) return t('audit.noLimit');
  return worded(key === 'role' ? `admin.role.${value}` : `audit.value.${key}.${value}`, plainText(value));
}

/** @type {(key: string, value: unknown) => { label: string, value: string }} */
const detailPair = (key, value) => ({ label: worded(`audit.key.${key}`, key), value: detailText(key, value) });

/** @type {(entry: Wire.AuditEntry, withPlayer: boolean) => HTMLElement} */
function entryItem({ at, actor, action, player, details }, withPlayer) {
  const pairOf = action === 'change_settings' ? settingPair : detailPair;
  const pairs = Object.entries(details).map(([key, value]) => h('span', t('audit.pair', pairOf(key, value))));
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
