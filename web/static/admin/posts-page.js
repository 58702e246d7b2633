// Taking down tournaments and games: those that everyone can see, and any other by its link.
import { gameName } from '../games/index.js';
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatTime, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { takeDown } from '../reports/takedown.js';
import { button, field, form } from '../ui/controls.js';
import { confirmAction } from '../ui/dialog.js';
import { toast } from '../ui/notices.js';
import { pagedList } from '../ui/paged.js';
import { adminPage } from './frame.js';

export const strings = ['admin/strings', 'admin/strings/posts', 'reports/strings', 'tournaments/strings'];
export const styles = ['admin/admin.css'];

/** @typedef {{ kind: 'tournament' | 'game', subject: string, name: string }} Post */

const LINK = /\/([trm])\/([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})/i;

/** @param {import('../lib/router.js').PageContext} context */
export const render = ({ signal }) =>
  adminPage('posts', signal, async () => {
    const [tournaments, games] = await Promise.all([
      pagedList(async (cursor) => {
        /** @type {Wire.TournamentPage} */
        const page = await api('GET', '/tournaments', { query: { cursor }, signal });
        return { items: page.tournaments.map(tournamentRow), next: page.next };
      }, t('posts.none')),
      pagedList(async (cursor) => {
        /** @type {Wire.RoomPage} */
        const page = await api('GET', '/rooms', { query: { free_play: 'false', cursor }, signal });
        return { items: page.rooms.map(gameRow), next: page.next };
      }, t('posts.none')),
    ]);
    return [
      h('section.card', linkForm()),
      h('section.card.stack.tight', h('h2', t('posts.tournaments')), tournaments),
      h('section.card.stack.tight', h('h2', t('posts.games')), games),
    ];
  });

/** @type {(tournament: { id: string, name: string }) => Post} */
const tournamentPost = ({ id, name }) => ({ kind: 'tournament', subject: id, name });

/** @type {(match: Pick<Wire.Match, 'id' | 'game' | 'players'> & { imported?: Wire.Imported | null }) => Post} */
function gamePost({ id, game, players, imported }) {
  const names = imported?.names ?? players.map((player) => player?.name);
  return { kind: 'game', subject: id, name: names.filter(Boolean).join(' – ') || gameName(game) };
}

/** Says whether it was taken down. @param {Post} post */
async function askAndTakeDown(post) {
  const question = t('posts.ask', { name: post.name });
  if (!(await confirmAction(question, t(`takedown.about.${post.kind}`), t('takedown')))) return false;
  await takeDown(post);
  return true;
}

/** @param {Wire.TournamentSummary} tournament */
function tournamentRow(tournament) {
  const { id, organiser, status, game } = tournament;
  return postRow(tournamentPost(tournament), `/t/${id}`, [
    h('a', { href: href(`/admin/players/${organiser.id}`) }, h('bdi', organiser.name)),
    ` · ${gameName(game)} · ${t(`tournament.${status}`)}`,
  ]);
}

/** @param {Wire.RoomSummary} room */
function gameRow(room) {
  const facts = [gameName(room.game), t(`posts.${room.status}`), formatTime(room.created_at)];
  return postRow(gamePost(room), `/r/${room.id}`, facts.join(' · '));
}

/** @type {(post: Post, path: string, facts: import('../lib/dom.js').Child) => HTMLElement} */
function postRow(post, path, facts) {
  const press = async () => {
    if (!(await askAndTakeDown(post))) return;
    control.replaceWith(h('span.badge.good', t('takedown.done')));
    row.focus({ preventScroll: true });
  };
  const control = button(t('takedown'), press, { kind: 'danger' });
  const title = h('a', { href: href(path) }, h('strong', h('bdi', post.name)));
  const row = h('div.item.wraps', { tabindex: -1 }, h('span', title, h('small', facts)), control);
  return row;
}

function linkForm() {
  const input = h('input', { required: true, inputmode: 'url', autocomplete: 'off', autocapitalize: 'off' });
  const check = () => input.setCustomValidity(LINK.test(input.value) ? '' : t('posts.link.bad'));
  input.addEventListener('input', check);
  const submit = async () => {
    const [, page, id] = LINK.exec(input.value) ?? [];
    const post =
      page === 't'
        ? tournamentPost(await api('GET', `/tournaments/${id}`))
        : gamePost(await api('GET', `/matches/${id}`));
    if (!(await askAndTakeDown(post))) return;
    toast(t('takedown.done'));
    // It may be in one of the lists too.
    await navigate(location.href, { replace: true });
  };
  return form(
    submit,
    field(t('posts.link'), input, t('posts.link.hint')),
    h('div.row', h('button.danger', t('takedown'))),
  );
}
