// The choice of a fair start. It needs setup/strings and setup/strings/fields, and every game loaded.
import { loadedGame } from '../games/index.js';
import { fill, h, uniqueId } from '../lib/dom.js';
import { t } from '../lib/i18n.js';

/**
 * A checkbox that shows only for a game that has fair starts. It ticks itself when a game becomes a rated one.
 * @param {boolean} isWanted
 * @param {() => void} [changed] Called when the reader presses it.
 */
export function fairStartField(isWanted, changed) {
  const hint = h('small', { id: uniqueId() });
  const choose = () => {
    isWanted = input.checked;
    changed?.();
  };
  const input = h('input', { type: 'checkbox', 'aria-describedby': hint.id, onchange: choose });
  const element = h('div', h('label.check', input, t('rule.fair')), hint);
  /** @type {boolean | undefined} */
  let wasRated;

  /** @param {Wire.Line & { rated?: boolean }} setup */
  function follow({ game, rules, start, moves, rated = false }) {
    const needed = loadedGame(game).fairStartRules;
    const hasRules = Object.entries(needed ?? {}).every(([name, value]) => (rules?.[name] ?? value) === value);
    const fits = hasRules && !start && !moves?.length;
    if (rated && wasRated === false) isWanted = true;
    wasRated = rated;
    element.hidden = !needed;
    input.disabled = !fits;
    input.checked = isWanted && fits && Boolean(needed);
    fill(hint, t(fits ? 'fair.about' : 'fair.needs'));
  }
  return { element, follow, isChosen: () => input.checked, isWanted: () => isWanted };
}
