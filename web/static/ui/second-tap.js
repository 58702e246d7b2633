// The second tap of a double tap is dropped if the first has changed what is under the finger.

const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PX = 32;
const CONTROLS = 'a, button, input, label, select, summary, dialog';

/**
 * What a press at a point would mean: the control, its words and its move, and whether it would skip an animation.
 * @param {{ x: number, y: number }} point
 */
function meaningAt({ x, y }) {
  const element = document.elementFromPoint(x, y);
  const control = element?.closest(CONTROLS);
  return [
    control,
    control?.matches('a, button') && control.textContent,
    control?.matches('[data-move]') && control.getAttribute('aria-label'),
    element?.closest('[data-animating]'),
  ];
}

export function guardSecondTaps() {
  /** @type {{ x: number, y: number, at: number, meaning: unknown[] } | undefined} */
  let first;
  let isMouse = false;
  /** @param {MouseEvent} event */
  const onClick = (event) => {
    const { x, y, detail, timeStamp: at } = event;
    // A key or a script made this click.
    if (!detail) return;
    // A mouse counts its own clicks. Safari doesn't count taps.
    const isQuick = first && (isMouse ? detail > 1 : at - first.at < DOUBLE_TAP_MS);
    if (first && isQuick && Math.hypot(x - first.x, y - first.y) < DOUBLE_TAP_PX) {
      const { meaning } = first;
      first.at = at;
      if (meaningAt(first).some((part, index) => part !== meaning[index])) {
        event.preventDefault();
        return event.stopImmediatePropagation();
      }
    }
    first = { x, y, at, meaning: meaningAt(event) };
  };
  addEventListener('pointerdown', (event) => (isMouse = event.pointerType === 'mouse'), true);
  addEventListener('click', onClick, true);

  // Nor may Enter, held down, press the control that has taken the focus meanwhile.
  /** @type {EventTarget | null} */
  let pressed = null;
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (!event.repeat) pressed = event.target;
    else if (event.key === 'Enter' && event.target !== pressed) event.preventDefault();
  };
  addEventListener('keydown', onKey, true);
}
