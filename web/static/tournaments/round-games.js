import { h } from '../lib/dom.js';
import { hasString, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { versus } from '../ui/seats.js';
import { entrantNames, pointsText, scoreText } from './labels.js';

/**
 * One round's games, and the pairings that had none.
 * @param {Wire.Tournament} tournament
 * @param {number} round
 * @param {(game: Wire.TournamentGame, names: string[]) => import('../lib/dom.js').Child} [control]
 */
export function roundGames(tournament, round, control) {
  const names = entrantNames(tournament);
  const games = tournament.games.filter((game) => game.round === round);
  const boards = new Set(games.map(({ board }) => board));
  const played = games.map((game) => {
    const { id, board, result, decider } = game;
    const seats = game.players.map((player) => names[player.id]);
    const remark = `remark.${result?.reason}`;
    const facts = [t('board', { board }), decider && t('remark.decider'), hasString(remark) && t(remark)];
    const score = result ? h('strong.tally', scoreText(result)) : h('span.badge.urgent', t('games.live'));
    const link = h(
      'a.item',
      { href: href(`/r/${id}`) },
      h('span', versus(seats), h('small', facts.filter(Boolean).join(' · '))),
      score,
    );
    return h('li.fixture', link, control?.(game, seats));
  });
  const unplayed = tournament.pairings
    .filter((pairing) => pairing.round === round && !boards.has(pairing.board))
    .map(({ player_ids: players, points }) => {
      const present = players.filter((player) => player !== null).map((player) => names[player]);
      const [who, why] = present.length > 1 ? [versus(present), t('remark.forfeit')] : [h('bdi', present), t('bye')];
      return h(
        'li',
        h(
          'div.item',
          h('span', who, h('small', why)),
          h('strong.tally', present.map((_, side) => pointsText(points[side])).join(' – ')),
        ),
      );
    });
  return h('ul.list', played, unplayed);
}
