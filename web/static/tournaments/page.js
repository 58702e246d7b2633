import { gameName, loadAllGames, loadGame } from '../games/index.js';
import { setShownGame } from '../inbox/next-board.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { loadPart, navigate, setTitle } from '../lib/router.js';
import { describeSetup } from '../setup/describe.js';
import { button } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { download, sheetStyle } from '../ui/download.js';
import { patch } from '../ui/patch.js';
import { shareBox } from '../ui/share.js';
import { entryCard } from './entry.js';
import { limitText, sizeText, statusBadge } from './labels.js';
import { LiveTournament } from './live-tournament.js';
import { progressLine } from './progress.js';
import { results } from './results.js';

export const strings = ['setup/strings', 'inbox/strings', 'tournaments/strings', 'tournaments/strings/series'];
export const styles = ['tournaments/tournaments.css'];

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params, signal }) {
  const live = await LiveTournament.start(params.id, signal);
  const { isOrganiser } = live;
  // The organiser may choose another game.
  const [organiser] = await Promise.all([
    isOrganiser ? loadPart(() => import('./organiser.js')) : null,
    isOrganiser ? loadAllGames() : loadGame(live.tournament.game),
  ]);
  const page = h(
    'div.page.tournament',
    header(live),
    seriesCard(live),
    entryCard(live),
    organiser?.organiserCard(live),
    await results(live, organiser),
    links(live),
  );
  live.watch(() => {
    setShownGame(live.myGame, signal);
    if (live.isOrganiser !== isOrganiser && !signal.aborted) navigate(location.href, { replace: true });
  });
  return page;
}

/** @param {import('./live-tournament.js').Facts} tournament */
function factsText(tournament) {
  const { format, minutes, game, rated } = tournament;
  const facts = [
    minutes ? `${t(`format.${format}`)} (${limitText(minutes * 60)})` : t(`format.${format}`),
    rated && t('tournament.rated'),
    gameName(game),
    describeSetup(tournament),
  ];
  return facts.filter(Boolean).join(' · ');
}

/** @param {LiveTournament} live */
function header(live) {
  const title = h('div.row');
  const facts = h('p.muted');
  live.watch(() => {
    const { tournament } = live;
    if (!live.signal.aborted) setTitle(tournament.name);
    patch(title, h('h1', h('bdi', tournament.name)), statusBadge(tournament));
    loadGame(tournament.game).then(() => patch(facts, factsText(tournament)), console.warn);
  });
  return h('header.stack.tight', title, facts, progressLine(live));
}

/** @param {LiveTournament} live */
function seriesCard(live) {
  const slot = h('div.slot');
  live.watch(() => {
    const { series, later_boards, status } = live.tournament;
    if (!series) return patch(slot);
    const sizes = status !== 'finished' && later_boards.map(sizeText).join(', ');
    const link = h('a.button', { href: href(`/series/${series.id}`) }, t('series.results'));
    patch(slot, h('div.card.row.spread', h('p', sizes ? t('series.later', { sizes }) : t('series.part')), link));
  });
  return slot;
}

/** @param {LiveTournament} live */
function links(live) {
  const { id } = live.tournament;
  const row = h('div.row');
  const share = () => openDialog(live.tournament.name, shareBox(`/t/${id}`));
  const report = async () => (await loadPart(() => import('../reports/dialog.js'))).reportTournament(live.tournament);
  const saveResults = () => download(`${live.path}/results.csv`, sheetStyle());
  live.watch(() =>
    patch(
      row,
      button(t('share.share'), share, { icon: 'share' }),
      !live.isOrganiser && h('a.button', { href: href(`/t/${id}/boards`) }, t('boards.title')),
      live.tournament.round > 0 && button(t('results.download'), saveResults, { icon: 'download' }),
      live.tournament.round > 0 && h('a.button', { href: href('/history', { tournament: id }) }, t('nav.history')),
      !live.isOrganiser && button(t('report'), report, { kind: 'quiet' }),
    ),
  );
  return row;
}
