// The reader's own entry in a tournament.
import { h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { myClass } from '../players/my-class.js';
import { hasAccount } from '../ui/accounts.js';
import { button, form } from '../ui/controls.js';
import { confirmAction } from '../ui/dialog.js';
import { nameField } from '../ui/name-field.js';
import { isForPupils, pointsText } from './labels.js';

/** @typedef {import('./live-tournament.js').LiveTournament} LiveTournament */

/**
 * The key of what comes next for an entrant who has no game in a running tournament.
 * @type {(live: LiveTournament, mine: Wire.Placing) => string}
 */
function outlook({ tournament, myPairing }, { player, withdrawn }) {
  const { format, round, rounds, ending } = tournament;
  if (myPairing?.winner_id && myPairing.winner_id !== player.id) return 'entry.out';
  if (ending) return 'entry.done';
  if (format === 'arena') return withdrawn ? 'entry.paused' : 'entry.stay';
  if (withdrawn) return 'entry.withdrawn';
  if (myPairing?.round !== round) return round < rounds ? 'entry.stay' : 'entry.done';
  if (!myPairing.player_ids[1]) return 'entry.bye';
  return round < rounds || !myPairing.finished ? 'entry.stay' : 'entry.done';
}

/**
 * What the reader is waiting for.
 * @type {(live: LiveTournament, mine: Wire.Placing) => string}
 */
export function waitingText(live, mine) {
  const { status } = live.tournament;
  if (status === 'open') return mine.withdrawn ? t('entry.withdrawn') : t('entry.ready', { name: mine.label });
  const standing = t('entry.standing', { rank: mine.rank, points: pointsText(mine.points) });
  return status === 'finished' ? standing : `${standing} ${t(outlook(live, mine))}`;
}

/** @param {LiveTournament} live */
const enter = (live) => live.act('POST', '/entrants', { body: {}, asPlayer: true });

/**
 * The way in for someone who has not entered, or null if there is none.
 * @param {LiveTournament} live
 */
function wayIn(live) {
  const { takes_entries, closed, rated, status, classes, series } = live.tournament;
  if (live.isOrganiser || series) return null;
  // They were added to the class after it had entered.
  if (classes.some(({ id }) => id === myClass()?.class?.id)) return !takes_entries ? null : closed ? 'closed' : 'press';
  // A guest may be a pupil who has yet to use their card, but an account is not.
  const isWelcomeOutsider = hasAccount() && live.tournament.public && classes.every(({ open_play }) => open_play);
  if (isForPupils(live) && !isWelcomeOutsider) return status === 'finished' ? null : 'card';
  if (!takes_entries) return null;
  return closed ? 'closed' : rated && !hasAccount() ? 'account' : 'name';
}

/** @param {LiveTournament} live */
function invitation(live) {
  const way = wayIn(live);
  /** @type {(text: string, path: string, label: string) => HTMLElement} */
  const lead = (text, path, label) =>
    h('div.card.row.spread', h('p', text), h('a.button.primary', { href: href(path) }, label));
  if (way === 'card') return lead(t('entry.pupils'), '/card', t('card.have'));
  if (way === 'account') return lead(t('entry.rated'), '/account', t('nav.account'));
  if (way === 'closed') return h('p.notice', t('entry.closed'));
  if (way === 'press')
    return h(
      'div.card',
      button(t('entry.enter'), () => enter(live), { kind: 'primary' }),
    );
  if (!way) return null;
  const name = nameField(live.signal);
  const submit = () => name.ensurePlayer().then(() => enter(live));
  return h('div.card', form(submit, h('div.row.bottom', name.element, h('button.primary', t('entry.enter')))));
}

/**
 * The button with which an entrant leaves or returns.
 * @type {(live: LiveTournament, mine: Wire.Placing) => HTMLElement | false}
 */
function entryControl(live, { player, kind, withdrawn, may_return }) {
  const { status, format, closed, ending } = live.tournament;
  if (status === 'finished') return kind === 'pupil' && h('a.button', { href: href('/class') }, t('entry.class'));
  if (ending) return false;
  const mayChoose = !closed || live.isOrganiser;
  const isInArena = format === 'arena' && status === 'running';
  // An arena lets back whomever it has paused, even if it is closed.
  if (withdrawn)
    return may_return && (mayChoose || isInArena) && button(t('entry.return'), () => enter(live), { kind: 'primary' });
  // Whoever was entered by the organiser is withdrawn by the organiser.
  if (kind === 'pupil' || !mayChoose) return false;
  const leave = () => live.act('DELETE', `/entrants/${player.id}`);
  if (isInArena) return button(t('entry.pause'), leave, { kind: 'quiet' });
  const ask = async () => (await confirmAction(t('entry.leave'), t(`leave.${status}`), t('entry.leave'))) && leave();
  return button(t('entry.leave'), ask, { kind: 'quiet' });
}

/**
 * The card at the top of a tournament's page: the way in, the way to one's game, or what one waits for.
 * @param {LiveTournament} live
 */
export function entryCard(live) {
  const slot = h('div.slot');
  live.watch(() => {
    const { mine, myGame, tournament } = live;
    if (myGame) {
      const label = tournament.format === 'arena' ? t('entry.game') : t('entry.board', { board: myGame.board });
      refill(slot, myGame.id, () => h('div.card', h('a.button.primary', { href: href(`/r/${myGame.id}`) }, label)));
    } else if (mine) {
      const text = waitingText(live, mine);
      const control = entryControl(live, mine);
      const key = [text, mine.player.id, tournament.status, control && control.textContent];
      refill(slot, key, () => h('div.card.row.spread', h('p', text), control));
    } else refill(slot, [wayIn(live)], () => invitation(live));
  });
  return slot;
}
