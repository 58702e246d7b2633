// Which of a game's lessons the player has finished. Finishing one makes no guest: it waits here for a player.
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { session } from '../lib/storage.js';
import '../outbox/practice-sender.js';
import { NOBODY, currentPlayer, dismiss, handOver, waiting, watch } from '../outbox/practice.js';
import { button } from '../ui/controls.js';

/** The lessons, of any game, that the player has yet to call theirs or not. */
export const unclaimedLessons = () => (session.get() ? waiting(NOBODY).filter(({ lesson }) => lesson) : []);

/** @param {number} count */
export const claimQuestion = (count) =>
  h(
    'div.notice.stack.tight',
    h('p', t('learn.unclaimed', { count })),
    h(
      'div.row',
      button(t('learn.mine'), () => handOver(unclaimedLessons(), currentPlayer())),
      button(t('learn.notMine'), () => unclaimedLessons().forEach(dismiss)),
    ),
  );

/**
 * Calls `show` with the ids of the finished lessons, now and after each change.
 * @type {(game: Wire.GameKind, show: (ids: Set<string>) => void, signal: AbortSignal) => void}
 */
export function followFinished(game, show, signal) {
  /** @type {string | null} */
  let shownFor = null;
  /** @type {Set<string>} */
  let ids = new Set();

  /** @param {{ game: Wire.GameKind, lesson?: string }[]} finished */
  function include(finished) {
    for (const each of finished) if (each.game === game && each.lesson) ids.add(each.lesson);
    show(ids);
  }

  async function update() {
    const player = currentPlayer();
    const isNewPlayer = player !== shownFor;
    if (isNewPlayer) ids = new Set();
    shownFor = player;
    include(waiting());
    if (!isNewPlayer || player === NOBODY) return;
    // The lessons can be done without it.
    /** @type {Wire.FinishedLessons | null} */
    const answer = await api('GET', '/me/lessons', { signal }).catch(() => null);
    if (answer && player === shownFor) include(answer.lessons);
  }

  watch(update, signal);
  update();
}
