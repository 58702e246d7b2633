// What a class is doing, and the ways to start something.
import { gameName } from '../games/index.js';
import { api } from '../lib/api.js';
import { h, refill } from '../lib/dom.js';
import { formatTime, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { session } from '../lib/storage.js';
import { describeClock } from '../setup/describe.js';
import { button } from '../ui/controls.js';
import { confirmAction } from '../ui/dialog.js';
import { pollPage } from '../ui/poll.js';
import { versus } from '../ui/seats.js';
import { activePupils, fetchClass } from './calls.js';
import { classHeader } from './header.js';
import { signInFirst } from './sign-in-first.js';

export const strings = ['setup/strings', 'tournaments/strings', 'classes/strings'];
export const styles = ['classes/classes.css'];

const REFRESH_MS = 3000;

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params: { id }, signal }) {
  if (!session.get()) return signInFirst();
  const signedIn = h('p.muted');
  const playing = h('section.card.stack.tight');
  const tournaments = h('section.card.stack.tight');
  const callOff = async () => {
    if (!(await confirmAction(t('friendly.stop'), t('friendly.stop.asks'), t('friendly.stop')))) return;
    await api('DELETE', `/classes/${id}/games`, { repeatable: true });
    await refresh();
  };
  const refresh = async () => {
    /** @type {[Wire.Class, Wire.ClassGames]} */
    const [klass, { games }] = await Promise.all([
      fetchClass(id, signal),
      api('GET', `/classes/${id}/games`, { signal }),
    ]);
    const pupils = activePupils(klass);
    const count = pupils.filter((pupil) => pupil.signed_in).length;
    signedIn.textContent = t('classes.signedIn', { count, all: pupils.length });
    const labels = new Map(pupils.map(({ player, label }) => [player.id, label]));
    // Whose turn it is changes all the time, and isn't shown.
    refill(playing, [games.map((game) => [game.id, game.players]), [...labels]], () =>
      gameList(games, labels, callOff),
    );
    refill(tournaments, klass.tournaments, () => [
      h('h2', t('nav.tournaments')),
      klass.tournaments.length
        ? h('ul.list', klass.tournaments.map(tournamentItem))
        : h('p.muted', t('classes.tournaments.none')),
    ]);
    return klass;
  };
  const klass = await refresh();
  pollPage(refresh, REFRESH_MS, signal);
  return h(
    'div.page.class',
    classHeader(klass, 'lesson'),
    h('div.stack.tight', startButtons(klass), klass.pupils.length > 0 && signedIn),
    h('div.grid', playing, tournaments),
  );
}

/** @param {Wire.Class} klass */
function startButtons({ id, archived, pupils }) {
  if (archived) return h('p.notice', t('classes.archived.notice'));
  if (!pupils.length) return h('div.row', h('a.button.primary', { href: href(`/c/${id}/pupils`) }, t('classes.add')));
  return h(
    'div.row',
    h('a.button.primary', { href: href('/tournaments/new', { class: id }) }, t('classes.tournament')),
    h('a.button', { href: href(`/c/${id}/games`) }, t('friendly.title')),
  );
}

/** @type {(games: Wire.ClassGame[], labels: Map<string, string>, callOff: () => Promise<void>) => import('../lib/dom.js').Child} */
function gameList(games, labels, callOff) {
  const heading = h('h2', t('classes.playing'));
  if (!games.length) return [heading, h('p.muted', t('classes.playing.none'))];
  /** @param {Wire.ClassGame} game */
  const item = ({ id, players, game, clock }) => {
    const names = players.map((player) => (player ? (labels.get(player.id) ?? player.name) : '…'));
    const about = h('small', `${gameName(game)} · ${describeClock(clock)}`);
    return h('li', h('a.item', { href: href(`/r/${id}`) }, h('span', versus(names), about)));
  };
  const seated = new Set(games.flatMap(({ players }) => players.map((player) => player?.id)));
  const idle = [...labels].filter(([pupil]) => !seated.has(pupil)).map(([, label]) => label);
  return [
    heading,
    h('ul.list', games.map(item)),
    idle.length > 0 && h('p.muted.person', t('classes.idle', { names: idle.join(' · ') })),
    games.some((game) => game.friendly) && h('div.row', button(t('friendly.stop'), callOff, { kind: 'danger' })),
  ];
}

/** @param {Wire.TournamentSummary} tournament */
function tournamentItem({ id, name, format, game, status, created_at }) {
  const facts = [t(`format.${format}`), gameName(game), formatTime(created_at)].join(' · ');
  return h(
    'li',
    h(
      'a.item',
      { href: href(`/t/${id}`) },
      h('span.person', h('strong', h('bdi', name)), h('small', facts)),
      h('span.badge', { class: status === 'finished' ? null : 'good' }, t(`tournament.${status}`)),
    ),
  );
}
