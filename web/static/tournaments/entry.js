// The reader's own entry in a tournament.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { button, form } from '../ui/controls.js';
import { confirmAction } from '../ui/dialog.js';
import { nameField } from '../ui/name-field.js';
import { pointsText } from './labels.js';

/** @typedef {import('./live-tournament.js').LiveTournament} LiveTournament */

/**
 * What the reader is waiting for.
 * @type {(tournament: Wire.Tournament, mine: Wire.Placing) => string}
 */
export function waitingText({ status, round, pairings }, { player, rank, points, withdrawn }) {
  if (status === 'open') return withdrawn ? t('entry.withdrawn') : t('entry.ready', { name: player.name });
  const standing = t('entry.standing', { rank, points: pointsText(points) });
  if (status === 'finished') return standing;
  const pairing = pairings.filter(({ player_ids }) => player_ids.includes(player.id)).pop();
  const isOut = pairing?.winner_id && pairing.winner_id !== player.id;
  const hasBye = pairing?.round === round && !pairing.player_ids[1];
  return `${standing} ${t(isOut ? 'entry.out' : withdrawn ? 'entry.withdrawn' : hasBye ? 'entry.bye' : 'entry.stay')}`;
}

/** @param {LiveTournament} live */
export function entryCard(live) {
  const { tournament, mine, myGame, isOrganiser } = live;
  const enter = () => live.act('POST', '/entrants', { body: {}, asPlayer: true });
  if (myGame)
    return h(
      'div.card',
      h('a.button.primary', { href: href(`/r/${myGame.id}`) }, t('entry.board', { board: myGame.board })),
    );
  if (mine) {
    const leave = async () => {
      if (await confirmAction(t('entry.leave'), t(`leave.${tournament.status}`), t('entry.leave'))) {
        await live.act('DELETE', `/entrants/${mine.player.id}`);
      }
    };
    // Whoever was entered by the organiser is withdrawn by the organiser.
    const isOwnEntry = mine.kind !== 'pupil' && (!tournament.closed || isOrganiser);
    const mayChange = tournament.status !== 'finished' && (isOwnEntry || (mine.withdrawn && !tournament.closed));
    const change = mine.withdrawn
      ? mine.may_return && button(t('entry.return'), enter, { kind: 'primary' })
      : button(t('entry.leave'), leave, { kind: 'quiet' });
    return h('div.card.row.spread', h('p', waitingText(tournament, mine)), mayChange && change);
  }
  if (!tournament.takes_entries || isOrganiser) return null;
  if (tournament.closed) return h('p.notice', t('entry.closed'), ' ', h('a', { href: href('/card') }, t('card.have')));
  const name = nameField(live.signal);
  const submit = () => name.ensurePlayer().then(enter);
  return h('div.card', form(submit, h('div.row.bottom', name.element, h('button.primary', t('entry.enter')))));
}
