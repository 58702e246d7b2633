/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes */
/**
 * @template {string} Selector
 * @typedef {Selector extends `${infer Name}.${string}` ? Name : Selector} Tag
 */

/**
 * Builds an element: `h('button.primary', { onclick }, 'Play')`. Strings always become text.
 * @template {string} Selector
 * @param {Selector} selector A tag, and classes after dots.
 * @param {Attributes | Child} [first]
 * @param {Children} children
 * @returns {HTMLElementTagNameMap[Tag<Selector> & keyof HTMLElementTagNameMap]}
 */
export function h(selector, first, ...children) {
  return build('http://www.w3.org/1999/xhtml', selector, first, children);
}

/**
 * The same for SVG.
 * @type {(selector: string, first?: Attributes | Child, ...children: Children) => SVGElement}
 */
export const svg = (selector, first, ...children) => build('http://www.w3.org/2000/svg', selector, first, children);

/** @type {(namespace: string, selector: string, first: Attributes | Child, children: Children) => any} */
function build(namespace, selector, first, children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElementNS(namespace, tag);
  if (first?.constructor === Object) set(element, /** @type {Attributes} */ (first));
  else children.unshift(/** @type {Child} */ (first));
  if (classes.length) element.classList.add(...classes);
  fill(element, children);
  return element;
}

/**
 * Sets attributes and `on…` listeners. False and null remove.
 * @type {(element: Element, all: Attributes) => void}
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    else if (value == null || (value === false && !name.startsWith('aria-'))) element.removeAttribute(name);
    else {
      const text = value === true && !name.startsWith('aria-') ? '' : String(value);
      if (element.getAttribute(name) !== text) element.setAttribute(name, text);
    }
  }
}

/**
 * Replaces an element's children, leaving out false and null.
 * @type {(element: Element, ...all: Children) => void}
 */
export function fill(element, ...children) {
  element.replaceChildren(...flatten(children));
}

/** @type {(child: Child) => (Node | string)[]} */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  return child == null || child === false ? [] : [typeof child === 'number' ? String(child) : child];
}

/** @type {WeakMap<Element, string>} */
const filledFor = new WeakMap();

/**
 * Fills an element only when `key` has changed, so that an update doesn't take a control from under a
 * finger or the keyboard. Focus that was inside stays on the control with the same text, or else nearby.
 * @type {(element: HTMLElement, key: unknown, render: () => Child) => void}
 */
export function refill(element, key, render) {
  const text = JSON.stringify(key) ?? '';
  if (filledFor.get(element) === text) return;
  filledFor.set(element, text);
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  fill(element, render());
  if (!focused) return;
  const same = [...element.querySelectorAll('button')].find((button) => button.textContent === focused.textContent);
  if (!same) element.tabIndex = -1;
  (same ?? element).focus({ preventScroll: true });
}

/**
 * A sentence, with what stands between backticks set as code.
 * @param {string} text
 */
export const withCode = (text) => text.split('`').map((part, at) => (at % 2 ? h('code', part) : part));

/** Whether leaving the page would lose something that the reader has typed. */
export const isTyping = () =>
  [...document.querySelectorAll('input'), ...document.querySelectorAll('textarea')].some(
    ({ type, value, defaultValue }) => /text|password/.test(type) && value && value !== defaultValue,
  );

let ids = 0;
export const uniqueId = () => `id${++ids}`;
