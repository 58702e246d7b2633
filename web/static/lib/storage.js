import { href } from './paths.js';

/**
 * Used where the browser refuses storage, as some messengers' browsers do.
 * @type {Map<string, string>}
 */
const unsaved = new Map();

/** Whether some value lasts only as long as this page. */
export const hasUnsaved = () => unsaved.size > 0;

/** @param {string} key */
function read(key) {
  try {
    return JSON.parse(unsaved.get(key) ?? localStorage.getItem(key) ?? 'null');
  } catch {
    return null;
  }
}

/** @type {(key: string, value: unknown) => void} */
function write(key, value) {
  unsaved.delete(key);
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    if (value !== null) unsaved.set(key, JSON.stringify(value));
  }
}

function storedKeys() {
  try {
    return new Set([...unsaved.keys(), ...Object.keys(localStorage)]);
  } catch {
    return unsaved.keys();
  }
}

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
    get: () => read(key) ?? initial,
    /** @param {T} value */
    set(value) {
      write(key, value);
      changes.dispatchEvent(new Event('change'));
    },
    /** @type {(listener: () => void, signal?: AbortSignal) => void} */
    watch: (listener, signal) => changes.addEventListener('change', listener, { signal }),
  };
}

/**
 * JSON values by id. Each has a key of its own, so tabs that write at once lose none.
 * @param {string} name
 */
export function storedMap(name) {
  const prefix = `melonpit${href('/')}${name}/`;
  const changes = new EventTarget();
  addEventListener('storage', ({ key }) => key?.startsWith(prefix) && changes.dispatchEvent(new Event('change')));
  return {
    ids: () => [...storedKeys()].filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length)),
    get: (/** @type {string} */ id) => read(prefix + id),
    /** Null removes it. @type {(id: string, value: unknown) => void} */
    set(id, value) {
      write(prefix + id, value);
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
  confirmMoves: stored('confirmMoves', false),
  clockwise: stored('clockwise', false),
  notify: stored('notify', false),
};
