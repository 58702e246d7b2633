// Updates a view in place, so that the reader keeps their focus, their scroll and the control under their finger.
import { h, set } from '../lib/dom.js';

/** The page sets these while it runs. */
const RUNNING_STATE = ['aria-busy', 'open', 'tabindex'];

/**
 * Makes an element's children like the given ones. An old child stays if a new one has its tag and `data-key`, and it
 * keeps its listeners, which must therefore depend on nothing but the key. A button's key is its label by default.
 * @type {(element: HTMLElement, ...children: import('../lib/dom.js').Children) => void}
 */
export function patch(element, ...children) {
  const focused = document.activeElement;
  const ancestors = [];
  for (let node = focused?.parentElement; node && element.contains(node); node = node.parentElement)
    ancestors.push(node);
  patchChildren(element, h('div', children));
  if (!focused || focused.isConnected) return;
  // The focus passes to a control that has taken the same place, or else to what held it.
  const [parent] = ancestors;
  const alike = parent?.isConnected ? [...parent.children].filter(({ tagName }) => tagName === focused.tagName) : [];
  const nearest = ancestors.find((node) => node.isConnected);
  if (alike.length === 1 && alike[0] instanceof HTMLElement) alike[0].focus({ preventScroll: true });
  else if (nearest) focusContainer(nearest);
}

/** @param {HTMLElement} element */
function focusContainer(element) {
  if (!element.hasAttribute('tabindex')) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

/** @param {Node} node */
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const label = node.tagName === 'BUTTON' ? (node.getAttribute('aria-label') ?? node.textContent) : '';
  return `${node.tagName} ${node.getAttribute('data-key') ?? label}`;
}

/** @type {(old: Element, fresh: Element) => void} */
function patchChildren(old, fresh) {
  /** @type {Map<string, ChildNode[]>} */
  const unused = new Map();
  for (const child of old.childNodes) unused.set(keyOf(child), [...(unused.get(keyOf(child)) ?? []), child]);
  const wanted = [...fresh.childNodes].map((child) => {
    const kept = unused.get(keyOf(child))?.shift();
    if (kept) patchNode(kept, child);
    return kept ?? child;
  });
  for (const child of [...unused.values()].flat()) child.remove();
  arrange(old, wanted);
}

/** @type {(old: ChildNode, fresh: ChildNode) => void} */
function patchNode(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) return void (old.nodeValue = fresh.nodeValue);
  const names = [...old.getAttributeNames(), ...fresh.getAttributeNames()];
  for (const name of names) if (!RUNNING_STATE.includes(name)) set(old, { [name]: fresh.getAttribute(name) });
  patchChildren(old, fresh);
}

/**
 * Puts nodes in order. Moving a node takes the focus from it, so the others move around the one that has it.
 * @type {(parent: Element, nodes: ChildNode[]) => void}
 */
export function arrange(parent, nodes) {
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next || node.contains(document.activeElement)) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}
