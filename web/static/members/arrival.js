// What follows a sign-in on a closed site. It needs players/strings/account.
import { fill, h } from '../lib/dom.js';
import { href } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { session, stored } from '../lib/storage.js';
import { newCodeView } from '../players/recovery-cards.js';
import { followUp } from '../players/sign-in.js';

const DESTINATION_LIFE_MS = 3_600_000;

/** Where an outsider was last turned away. Their invitation may open in another tab. */
const destination = stored('destination', /** @type {{ url: string, at: number } | null} */ (null));

export const keepDestination = () => destination.set({ url: location.pathname + location.search, at: Date.now() });

export function goToDestination() {
  const kept = destination.get();
  return goTo(kept && Date.now() - kept.at < DESTINATION_LIFE_MS ? kept.url : href('/'));
}

/** @param {string} url */
export function goTo(url) {
  destination.set(null);
  return navigate(url, { replace: true });
}

/**
 * Once another player plays here, shows any new recovery code in place of the page's content, and then goes on.
 * @type {(content: HTMLElement, goOn: () => void, signal: AbortSignal) => void}
 */
export function afterSignIn(content, goOn, signal) {
  let known = session.get()?.token;
  const arrive = async () => {
    const current = session.get();
    if (!current || current.token === known) return;
    known = current.token;
    const code = followUp.playerId === current.player.id && (await followUp.recoveryCode?.catch(() => null));
    if (signal.aborted) return;
    if (!code) return goOn();
    const done = () => {
      delete followUp.recoveryCode;
      goOn();
    };
    const card = h('section.card.stack.follow-up', { tabindex: -1 }, newCodeView(code, done));
    // The dialog for recovering an account may still be open, since the page has not changed.
    for (const dialog of document.querySelectorAll('dialog')) dialog.close();
    fill(content, card);
    card.focus();
  };
  // A sign-in sets its follow-up just after the session.
  session.watch(() => queueMicrotask(arrive), signal);
}
