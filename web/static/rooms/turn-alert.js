import { isLive } from '../inbox/model.js';
import { h } from '../lib/dom.js';
import { fileUrl } from '../lib/paths.js';
import { mountParts, setTitle } from '../lib/router.js';
import { settings } from '../lib/storage.js';

/** @param {string} name */
const setIcon = (name) => document.querySelector('link[rel=icon]')?.setAttribute('href', fileUrl(`images/${name}.svg`));

/**
 * Gives a function that shows in the tab's title and icon, and by a notification, that it is the reader's turn. The
 * title also tells of the game's `ending`, until the tab has been in view.
 * @param {AbortSignal} signal
 */
export function turnAlert(signal) {
  let shown = '';
  signal.addEventListener('abort', () => setIcon('icon'));
  let isEndingSeen = false;
  let showTitle = () => {};
  document.addEventListener('visibilitychange', () => showTitle(), { signal });
  return (/** @type {string} */ title, /** @type {string} */ alert, /** @type {string} */ ending) => {
    showTitle = () => {
      isEndingSeen = Boolean(ending) && (isEndingSeen || !document.hidden);
      const news = alert || (!isEndingSeen && ending);
      setTitle(news ? `● ${news} · ${title}` : title);
    };
    showTitle();
    if (alert === shown) return;
    shown = alert;
    setIcon(alert ? 'icon-turn' : 'icon');
    if (!settings.notify.get()) return;
    import('../push/notifications.js').then(({ notifyOfTurn }) => notifyOfTurn(alert, title)).catch(console.warn);
  };
}

/**
 * The bar's part about notifications. It is fetched once a seat in a slow game has to wait.
 * @param {import('../table/panel.d.ts').PanelContext} context
 */
export function render(context) {
  const { room } = context;
  const slot = h('div.slot');
  const loadIfWaiting = () => {
    if (slot.firstChild || room.seat === null || room.state?.to_move.includes(room.seat) !== false) return;
    mountParts([() => import('../push/room-bar.js')], slot, context);
  };
  if (isLive(room.match)) return null;
  room.listen(loadIfWaiting);
  loadIfWaiting();
  return slot;
}
