import { href } from './paths.js';

/**
 * Used where the browser refuses storage, as some messengers' browsers do.
 * @type {Map<string, string>}
 */
const unsaved = new Map();

/**
 * A JSON value that this browser keeps. Its listeners are also called for changes in other tabs.
 * @template T
 * @param {string} name
 * @param {T} initial
 */
export function stored(name, initial) {
  const key = `melonpit${href('/')}${name}`;
  const changes = new EventTarget();
  addEventListener('storage', (event) => event.key === key && changes.dispatchEvent(new Event('change')));
  return {
    /** @returns {T} */
    get() {
      try {
        return JSON.parse(unsaved.get(key) ?? localStorage.getItem(key) ?? 'null') ?? initial;
      } catch {
        return initial;
      }
    },
    /** @param {T} value */
    set(value) {
      try {
        localStorage.setItem(key, JSON.stringify(value));
        unsaved.delete(key);
      } catch {
        unsaved.set(key, JSON.stringify(value));
      }
      changes.dispatchEvent(new Event('change'));
    },
    /** @type {(listener: () => void, signal?: AbortSignal) => void} */
    watch: (listener, signal) => changes.addEventListener('change', listener, { signal }),
  };
}

/** Who this browser plays as. */
export const session = stored('session', /** @type {Wire.Session | null} */ (null));

export const settings = {
  language: stored('language', 'auto'),
  theme: stored('theme', 'auto'),
  speed: stored('speed', 'normal'),
  sound: stored('sound', true),
  clockwise: stored('clockwise', false),
  notify: stored('notify', false),
};
