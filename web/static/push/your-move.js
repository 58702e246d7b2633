// Sending the opponent a game's link by hand, which works where no push does.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { button } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { copy, loopbackNotice, publicLink } from '../ui/share.js';

/** @type {(url: string, opponent: string) => void} */
function offerCopy(url, opponent) {
  const input = h('input', { readonly: true, value: `${t('push.yourMove')} ${url}`, 'aria-label': t('share.link') });
  openDialog(
    t('push.tell'),
    h('p', t('push.tell.how', { name: opponent })),
    input,
    button(t('share.copy'), () => copy(input), { kind: 'primary', icon: 'copy' }),
    loopbackNotice(url),
  );
}

/** @type {(room: string, opponent: string) => HTMLElement} */
export function yourMoveButton(room, opponent) {
  // Fetched ahead, because the share sheet opens only straight from a press.
  let url = location.origin + href(`/r/${room}`);
  publicLink(`/r/${room}`).then(
    (link) => (url = link),
    () => {},
  );
  const send = async () => {
    if (!navigator.share) return offerCopy(url, opponent);
    const wasDismissed = (/** @type {Error} */ error) => error.name === 'AbortError';
    await navigator
      .share({ text: t('push.yourMove'), url })
      .catch((error) => wasDismissed(error) || offerCopy(url, opponent));
  };
  return button(t('push.tell'), send);
}
