// Tells of each refused entry above the page, until it is dismissed.
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { button } from '../ui/controls.js';
import { dismiss, refused, watch } from './outbox.js';
import { refusalText } from './words.js';

export const strings = ['outbox/strings'];
export const styles = ['outbox/refusals.css'];

const element = h('div.refusal', { role: 'alert' });
/** @type {string | undefined} */
let shownId;

export function showRefusals() {
  if (element.isConnected) return;
  document.querySelector('main')?.before(element);
  watch(draw);
  draw();
}

/** One at a time, so that the page stays in view. */
async function draw() {
  const [entry] = refused();
  if (entry?.id === shownId) return;
  shownId = entry?.id;
  if (element.contains(document.activeElement)) document.querySelector('main')?.focus({ preventScroll: true });
  if (!entry) return fill(element);
  const text = await refusalText(entry);
  if (entry.id !== shownId) return;
  fill(
    element,
    h('a', { href: href(`/r/${entry.room}`) }, text),
    button(t('outbox.dismiss'), () => dismiss(entry)),
  );
}
