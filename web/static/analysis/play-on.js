import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { botLevels } from '../setup/fields.js';
import { chips, field, form, select } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { lineFragment } from './links.js';

/**
 * Asks against whom, and opens a room that begins with a line's moves up to `standing`.
 * @type {(line: import('./links.js').Line, standing: Wire.Standing) => void}
 */
export function playOn({ game, rules, start, moves }, { ply, to_move: [mover] }) {
  let seat = String(mover);
  const opponent = select([...botLevels(), ['', t('playOn.friend')]], '5');
  const setup = { game, rules, start, moves: moves.slice(0, ply) };
  const open = async () => {
    const body = { ...setup, seat: Number(seat), bot: Number(opponent.value) || null };
    /** @type {Wire.OpenedRoom} */
    const room = await api('POST', '/rooms', { body, asPlayer: true, idempotencyKey: true });
    await navigate(href(`/r/${room.id}`));
  };
  const sides = chips(
    t('playOn.side'),
    [
      ['0', t('seat.0')],
      ['1', t('seat.1')],
    ],
    seat,
    (chosen) => (seat = chosen),
  );
  openDialog(
    t('playOn'),
    form(open, field(t('playOn.against'), opponent), sides, h('button.primary', t('playOn.go'))),
    classLinks(setup),
  );
}

/** For a teacher, the way to have each of their classes play from here. @param {import('./links.js').Line} setup */
function classLinks(setup) {
  const links = h('div.row');
  const fragment = lineFragment(setup, setup.moves.length);
  /** @param {Wire.ClassSummary} klass */
  const link = ({ id, name }) =>
    h('a.button.person', { href: href(`/c/${id}/games`) + fragment }, t('playOn.class', { name }));
  /** @param {Wire.MyClasses} answer */
  const show = ({ classes }) => fill(links, classes.filter(({ archived }) => !archived).map(link));
  if (session.get()) api('GET', '/me/classes').then(show, () => {});
  return links;
}
