// The list of a class in which the teacher unticks those who are absent. It needs classes/strings and classes.css.
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { lastSeen } from '../lib/last-seen.js';
import { button } from '../ui/controls.js';
import { activePupils } from './calls.js';

/** Whoever was absent from the last thing is absent from the next, within a lesson. */
const REMEMBERED_MS = 90 * 60_000;

const lastTaken = lastSeen('absent');

/** @param {string} id @returns {string[]} */
function recentlyAbsent(id) {
  const taken = lastTaken.get();
  return taken?.id === id && Date.now() - taken.at < REMEMBERED_MS ? taken.absent : [];
}

/**
 * @param {Wire.Class} klass
 * @param {string[]} before Who is unticked at first.
 */
export function attendanceList(klass, before = recentlyAbsent(klass.id)) {
  const { id } = klass;
  const pupils = activePupils(klass);
  const boxes = pupils.map(({ player }) => h('input', { type: 'checkbox', checked: !before.includes(player.id) }));
  /** @param {boolean} ticked */
  const those = (ticked) => pupils.filter((_, at) => boxes[at].checked === ticked).map(({ player }) => player.id);
  const count = h('span', { role: 'status' });
  const showCount = () => fill(count, t('attendance.count', { count: those(true).length, all: pupils.length }));
  const changed = () => {
    lastTaken.set({ id, at: Date.now(), absent: those(false) });
    showCount();
  };
  /** @param {boolean} ticked */
  const tickAll = (ticked) => () => {
    for (const box of boxes) box.checked = ticked;
    changed();
  };
  showCount();
  const element = h(
    'fieldset',
    { onchange: changed },
    h('legend', t('attendance.title')),
    h(
      'div.row.spread',
      count,
      h(
        'div.row',
        button(t('attendance.all'), tickAll(true), { kind: 'quiet' }),
        button(t('attendance.none'), tickAll(false), { kind: 'quiet' }),
      ),
    ),
    h(
      'div.attendance',
      pupils.map(({ label }, at) => h('label.check', boxes[at], h('bdi.person', label))),
    ),
  );
  return { element, absent: () => those(false), present: () => those(true) };
}
