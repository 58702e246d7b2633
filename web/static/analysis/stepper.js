import { h, set } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { iconButton } from '../ui/controls.js';

/**
 * Buttons, a slider and keys that go through a game's positions. It needs analysis/strings and analysis.css.
 * @type {(seek: (ply: number) => void, signal: AbortSignal) => { element: HTMLElement, show: (ply: number, last: number) => void }}
 */
export function stepper(seek, signal) {
  let ply = 0;
  let last = 0;
  const go = (/** @type {number} */ to) => to >= 0 && to <= last && to !== ply && seek(to);
  /** @type {Record<string, () => unknown>} */
  const keys = { Home: () => go(0), ArrowLeft: () => go(ply - 1), ArrowRight: () => go(ply + 1), End: () => go(last) };
  const slider = h('input', {
    type: 'range',
    min: 0,
    'aria-label': t('step.slider'),
    oninput: () => go(slider.valueAsNumber),
  });
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    const taken = event.target instanceof Element && event.target.closest('input, select, textarea, dialog, .controls');
    if (taken || event.altKey || event.ctrlKey || event.metaKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  };
  addEventListener('keydown', onKey, { signal });
  return {
    element: h(
      'div.stepper',
      iconButton('first', t('step.first'), keys.Home),
      iconButton('previous', t('step.previous'), keys.ArrowLeft),
      slider,
      iconButton('next', t('step.next'), keys.ArrowRight),
      iconButton('last', t('step.last'), keys.End),
    ),
    show(now, count) {
      ply = now;
      last = count;
      set(slider, { max: last, 'aria-valuetext': t('step.at', { ply, last }) });
      slider.valueAsNumber = ply;
    },
  };
}
