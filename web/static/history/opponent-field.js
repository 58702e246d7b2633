// The choice of an opponent. It needs history/strings.
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { locale, t } from '../lib/i18n.js';
import { field, select } from '../ui/controls.js';
import { showError } from '../ui/notices.js';
import { searchInput } from '../ui/search-input.js';

/** A search reads on until it has found this many. */
const ENOUGH_FOUND = 100;

/**
 * Lists a player's opponents. If they fill more than a page, a search by name finds the rest.
 * @param {string} player
 * @param {Wire.Player | null} chosen
 * @param {(id: string) => void} change
 * @param {AbortSignal} signal
 */
export async function opponentField(player, chosen, change, signal) {
  /** @type {(name?: string, cursor?: string | null) => Promise<Wire.PastOpponentPage>} */
  const fetchPage = (name, cursor) =>
    api('GET', `/players/${encodeURIComponent(player)}/opponents`, { query: { name, cursor }, signal });
  /** @type {Map<string, Wire.Player>} */
  let listed = new Map();
  const choice = select([], '', (id) => {
    chosen = listed.get(id) ?? null;
    change(id);
  });

  /** @param {Wire.Player[]} opponents */
  function show(opponents) {
    listed = new Map([...opponents, ...(chosen ? [chosen] : [])].map((each) => [each.id, each]));
    const { compare } = new Intl.Collator(locale, { numeric: true });
    const byName = [...listed.values()].sort((a, b) => compare(a.name, b.name));
    const options = byName.map(({ id, name }) => h('option', { value: id }, name));
    fill(choice, h('option', { value: '' }, t('history.any')), options);
    choice.value = chosen?.id ?? '';
  }

  const input = searchInput(() => search().catch((error) => showError(error, status)));
  const status = h('span', { role: 'status' }, t('history.opponent.many'));
  async function search() {
    const name = input.value.trim();
    /** @type {Map<string, Wire.Player>} */
    const found = new Map();
    /** @type {string | null} */
    let cursor = '';
    while (cursor !== null && found.size < ENOUGH_FOUND) {
      const { opponents, next } = await fetchPage(name, cursor);
      if (name !== input.value.trim()) return;
      for (const opponent of opponents) found.set(opponent.id, opponent);
      cursor = name ? next : null;
    }
    show([...found.values()]);
    fill(status, name && !cursor ? t('history.opponent.found', { count: found.size }) : t('history.opponent.many'));
  }

  const first = await fetchPage();
  show(first.opponents);
  return h(
    'div.slot',
    field(t('history.opponent'), choice),
    first.next && field(t('history.opponent.find'), input, status),
  );
}
