import { leadChart } from '../analysis/lead-chart.js';
import { analysisLink } from '../analysis/links.js';
import { Review } from '../analysis/review.js';
import { stepper } from '../analysis/stepper.js';
import { gameName } from '../games/index.js';
import { api, site } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { formatTime, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { loadPart, navigate, rewriteAddress, setTitle } from '../lib/router.js';
import { describeSetup } from '../setup/describe.js';
import { MoveList, lastMoves } from '../table/move-list.js';
import { resultText } from '../table/narration.js';
import { createTable } from '../table/table.js';
import { isMe } from '../ui/accounts.js';
import { button, iconButton } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { SEATS, seatNames } from '../ui/seats.js';
import { download } from '../ui/download.js';
import { shareBox } from '../ui/share.js';
import { MoveTimes } from './move-times.js';

export const strings = [
  'setup/strings',
  'table/strings',
  'history/strings/replay',
  'analysis/strings',
  'analysis/strings/review',
];
export const styles = [
  'games/board.css',
  'table/table.css',
  'analysis/analysis.css',
  'analysis/review.css',
  'history/move-times.css',
];

/** Browsers limit how often the address may change, and a slider changes it often. */
const ADDRESS_AFTER_MS = 200;

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params, query, signal }) {
  /** @type {Wire.Match} */
  const match = await api('GET', `/matches/${params.id}`, { signal });
  /** @type {[Wire.Replay, import('../table/table.js').Table, Wire.SiteInfo]} */
  const [replay, table, { analysis }] = await Promise.all([
    api('GET', `/matches/${match.id}/positions`, { signal }),
    createTable(match.game, { signal, onMove: (made) => review?.attempt(made) }),
    site(),
  ]);
  const { game, moves, result } = match;
  const positions = replay.positions.slice(0, moves.length + 1);
  const names = seatNames(match);
  const end = positions.length - 1;
  const mine = SEATS.filter((seat) => isMe(match.players[seat]));
  /** @type {Wire.Seat | undefined} */
  const me = mine[mine.length - 1];
  /** @type {Wire.Seat} */
  let near = me ?? 0;
  let ply = -1;
  let addressTimer = 0;
  signal.addEventListener('abort', () => clearTimeout(addressTimer));

  const steps = stepper(seek, signal);
  const list = new MoveList((after) => (review?.isMarked(after - 1) ? review.showMove(after - 1) : seek(after)));
  const times = new MoveTimes(match, names, (to) => seek(to));
  const leads = positions.map(({ position }) => table.record.scores(position)).map(([first, second]) => first - second);
  const widest = Math.max(3, ...leads.map(Math.abs));
  const chart = leadChart(
    leads.map((lead) => lead / widest),
    t('replay.chart', { first: names[0], second: names[1] }),
    seek,
  );

  const canReview = analysis && result && (end > 0 || result.winner != null);
  /** @type {Review | null} */
  const review = canReview ? new Review({ match, positions, names, me, table, seek, signal }) : null;

  /** `current` is the number of the move that the list points at. */
  function seek(to = ply, { current = to, animate = to === ply + 1 } = {}) {
    const standing = positions[to];
    const over = to === end && result;
    /** @type {import('../table/table.js').Scene} */
    const scene = {
      ...standing,
      names,
      near,
      legal: undefined,
      toMove: over ? [] : standing.to_move,
      result: over || null,
      last: lastMoves(game, moves, standing),
      ...review?.pointAt(to),
    };
    table.catchUp();
    if (animate) table.play(scene);
    else table.show(scene);
    clearTimeout(addressTimer);
    if (ply >= 0) addressTimer = setTimeout(() => rewriteAddress(href(`/m/${match.id}`, { ply })), ADDRESS_AFTER_MS);
    ply = to;
    steps.show(ply, end);
    list.show(moves, current, times.remarks(review?.remarks));
    times.point(current);
    chart.point(ply);
  }

  const flip = () => {
    near = near ? 0 : 1;
    seek(ply);
  };
  const share = () => openDialog(t('replay.link'), shareBox(`/m/${match.id}?ply=${ply}`));
  const report = async () => (await loadPart(() => import('../reports/dialog.js'))).reportGame(match);
  const embed = async () =>
    (await loadPart(() => import('../embed-dialog/dialog.js'))).offerEmbedding({ match, ply, near });
  const save = () => download(`/matches/${match.id}/record`);
  const asked = Number.parseInt(query.get('ply') ?? '', 10);
  seek(Number.isNaN(asked) ? end : Math.max(0, Math.min(asked, end)));
  if (query.has('review')) review?.ask();
  const analyse = () => navigate(analysisLink({ game, rules: match.rules, start: match.start, moves }, ply));
  const resultWords = result && resultText({ game, names }, result, positions[end].position);
  const guessedEncoding = match.imported?.guessed_encoding;
  fill(
    table.actions,
    review?.action,
    analysis && (result || match.imported) && button(t('analysis.open'), analyse, { icon: 'sliders' }),
    button(t('replay.link'), share, { icon: 'share' }),
    button(t('replay.export'), save, { icon: 'download' }),
  );
  table.addFoot(steps.element);
  if (times.strip) table.element.append(times.strip);
  setTitle(`${names.join(' – ')} · ${gameName(game)}`);
  return h(
    'div.play',
    table.element,
    h(
      'div.side',
      review?.element,
      h(
        'section.card.stack.tight',
        h('div.heading', h('h1', gameName(game)), iconButton('flip', t('table.flip'), flip)),
        h(
          'small',
          describeSetup(match),
          ' · ',
          match.imported ? t('replay.imported') : formatTime(match.finished_at ?? match.created_at),
          ' · ',
          button(t('replay.embed'), embed, { kind: 'link' }),
          ' · ',
          button(t('report'), report, { kind: 'link' }),
        ),
        guessedEncoding && h('p.notice', t('replay.guessed_encoding', { encoding: guessedEncoding })),
        resultWords
          ? h('p', h('b', resultWords[0]), ' · ', resultWords[1])
          : !match.imported && h('a', { href: href(`/r/${match.id}`) }, t('replay.live')),
        chart.element,
        list.element,
      ),
      times.element,
    ),
  );
}
