// Who is playing now. It needs setup/strings.
import { gameName } from '../../games/index.js';
import { h } from '../../lib/dom.js';
import { formatTime, t } from '../../lib/i18n.js';
import { href } from '../../lib/paths.js';
import { describeClock } from '../../setup/describe.js';
import { numberText } from '../../tournaments/labels.js';
import { seatNames, versus } from '../../ui/seats.js';
import { loadingNotice } from './source.js';

/** The rest are folded away, so that the charts stay within reach on a phone. */
const SHOWN_AT_FIRST = 5;

/** @param {Wire.GameUnderWay} game */
function gameItem(game) {
  const { id, players, last_move_at } = game;
  const lastMove = last_move_at ? t('overview.lastMove', { time: formatTime(last_move_at) }) : t('overview.noMove');
  const facts = [gameName(game.game), describeClock(game.clock), lastMove];
  const summary = h('span', versus(seatNames(game)), h('small', facts.join(' · ')));
  return h(
    'li',
    { 'data-key': id ?? players.map((player) => player?.id).join() },
    id
      ? h('a.item', { href: href(`/r/${id}`) }, summary, h('span.badge.good', t('overview.watch')))
      : h('div.item', summary, h('span.badge', t('overview.private'))),
  );
}

/** @type {(name: string, figure: string) => HTMLElement} */
const figure = (name, text) => h('div', h('dt', t(`overview.${name}`)), h('dd', text));

/** @param {import('./source.js').Source<Wire.PlayingNow>} source */
export function playingNow(source) {
  if (!source.data) return loadingNotice(source);
  const { active_players, active_games, games_under_way, has_more, games } = source.data;
  const first = games.slice(0, SHOWN_AT_FIRST);
  const rest = games.slice(SHOWN_AT_FIRST);
  return [
    loadingNotice(source),
    h(
      'dl.figures',
      figure('activePlayers', numberText(active_players)),
      figure('activeGames', numberText(active_games)),
      figure('underWay', numberText(games_under_way) + (has_more ? '+' : '')),
    ),
    h('small', t('overview.active')),
    first.length > 0 && h('ul.list', first.map(gameItem)),
    rest.length > 0 && h('details', h('summary', t('more')), h('ul.list', rest.map(gameItem))),
  ];
}
