// The sizes of board on which a field of agents plays. It needs tournaments/strings/organiser.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { field } from '../ui/controls.js';

const MOST_BOARDS = 12;
const SIZE = /(\d+)\s*[x×*]\s*(\d+)/gi;

/** The options that this field sets. */
export const SIZE_OPTIONS = ['pits', 'seeds'];

/** @type {(size: Wire.BoardSize, options: Wire.OptionSpec[]) => boolean} */
const isInRange = (size, options) =>
  Object.entries(size).every(([name, value]) =>
    options.some((option) => option.name === name && 'min' in option && option.min <= value && value <= option.max),
  );

/**
 * `read` gives the last list that was good.
 * @type {(given: Wire.NewTournament, options: Wire.OptionSpec[]) => { element: HTMLElement, read: () => Wire.BoardSize[] }}
 */
export function boardsField({ rules, later_boards = [] }, options) {
  let sizes = [{ pits: Number(rules?.pits), seeds: Number(rules?.seeds) }, ...later_boards];
  const value = sizes.map(({ pits, seeds }) => `${pits}x${seeds}`).join(', ');
  const input = h('input', { value, autocomplete: 'off', autocapitalize: 'off' });
  input.addEventListener('input', () => {
    const typed = [...input.value.matchAll(SIZE)].map(([, pits, seeds]) => ({ pits: +pits, seeds: +seeds }));
    const isList = /^[\s,;，、]*$/.test(input.value.replace(SIZE, ''));
    const isGood =
      isList && typed.length > 0 && typed.length <= MOST_BOARDS && typed.every((size) => isInRange(size, options));
    input.setCustomValidity(isGood ? '' : t('setting.boards.bad', { most: MOST_BOARDS }));
    if (isGood) sizes = typed;
  });
  return { element: field(t('setting.boards'), input, t('setting.boards.hint')), read: () => sizes };
}
