import { parseAnswer } from '../lib/api.js';

/** @typedef {{ match: Wire.Match, state: Wire.State, at: number }} RoomFromPage `at` is when it came, by Date.now. */

/**
 * The room as a spectator saw it when the server wrote the page's HTML. It is given once, since it soon grows old.
 * @type {(id: string) => RoomFromPage | undefined}
 */
export function takeRoomFromPage(id) {
  const element = document.querySelector('meta[name=room]');
  element?.remove();
  const room = parseAnswer(element?.getAttribute('content') ?? 'null');
  if (room?.match.id !== id) return undefined;
  const [page] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  return { ...room, at: Date.now() - Math.round(performance.now() - (page?.responseStart ?? 0)) };
}
