// The count of what waits: in the masthead, the tab's title and the app's badge.
import { h, set } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { loadPart, setTitleCount } from '../lib/router.js';
import { iconButton } from '../ui/controls.js';
import { changes, rooms, waiting, watch } from './model.js';

export function render() {
  const open = async () => (await loadPart(() => import('./panel.js'))).openInbox();
  const button = iconButton('inbox', t('inbox'), open);
  const badge = button.appendChild(h('span.inbox-count'));
  watch(() => {
    const count = Object.values(waiting()).flat().length;
    badge.textContent = count > 99 ? '99+' : String(count || '');
    set(button, { 'aria-label': count ? t('inbox.count', { count }) : t('inbox') });
    setTitleCount(count);
    navigator.setAppBadge?.(count).catch(() => {});
    if ([...rooms.values()].some(({ tournament }) => tournament))
      loadPart(() => import('./next-board.js')).catch(console.warn);
  });
  changes.addEventListener('challenge', (event) =>
    loadPart(() => import('./arrivals.js')).then(
      ({ challengeChanged }) => challengeChanged(/** @type {CustomEvent} */ (event).detail),
      console.warn,
    ),
  );
  return button;
}
