import { ApiError } from '../lib/api.js';
import { fill, h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { setTitle } from '../lib/router.js';
import { button } from '../ui/controls.js';
import { confirmAction } from '../ui/dialog.js';
import { loopbackNotice, publicLink, qrCode } from '../ui/share.js';
import { issueCards, keptCodes } from './cards.js';
import { entrantNames } from './labels.js';
import { LiveTournament } from './live-tournament.js';

export const strings = ['tournaments/strings', 'tournaments/strings/organiser'];
export const styles = ['tournaments/tournaments.css'];

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params, signal }) {
  const [live, link] = await Promise.all([LiveTournament.start(params.id, signal), publicLink('/card')]);
  if (!live.isOrganiser) throw new ApiError({ code: 'forbidden' });
  const { id, name: title } = live.tournament;
  setTitle(`${t('cards.title')} · ${title}`);
  const sheet = h('ul.cards');
  const missing = h('div.slot');
  const codes = keptCodes(id);

  /** @type {(players: string[], asks: string) => Promise<void>} */
  const reissue = async (players, asks) => {
    if (!(await confirmAction(t('cards.new'), asks, t('cards.new')))) return;
    await issueCards(id, players);
    update();
  };
  /** @type {(player: string, name: string, code?: string) => import('../lib/dom.js').Child} */
  const face = (player, name, code) => [
    code && qrCode(`${link}#code=${code}`, t('cards.qr', { name })),
    h(
      'div.stack.tight',
      h('small', h('bdi', title)),
      h('h2', h('bdi', name)),
      code
        ? [h('p.code', code), h('small', t('cards.how'), ' ', h('strong', link.replace(/^http:\/\//, '')))]
        : h('small', t('cards.unknown')),
      h(
        'div.no-print',
        button(t('cards.new'), () => reissue([player], t('cards.new.asks', { name })), { kind: 'quiet' }),
      ),
    ),
  ];
  /** @type {Map<string, HTMLElement>} */
  const cards = new Map();
  const update = () => {
    const names = entrantNames(live.tournament);
    const known = codes.get();
    const pupils = live.tournament.standings.filter(({ kind }) => kind === 'pupil').sort((a, b) => a.number - b.number);
    const drawn = pupils.map(({ player: { id: player } }) => {
      const card = cards.get(player) ?? h('li');
      cards.set(player, card);
      card.classList.toggle('no-print', !known[player]);
      refill(card, [names[player], known[player]], () => face(player, names[player], known[player]));
      return card;
    });
    if (drawn.length !== sheet.childElementCount) fill(sheet, drawn);
    const without = pupils
      .filter(({ player, signed_in }) => !known[player.id] && !signed_in)
      .map(({ player }) => player.id);
    refill(
      missing,
      without,
      () => without.length > 0 && button(t('cards.missing'), () => reissue(without, t('cards.missing.asks'))),
    );
  };
  live.watch(update);
  const controls = h(
    'div.row',
    button(t('cards.print'), () => print(), { kind: 'primary' }),
    missing,
    h('a.button', { href: href(`/t/${id}`) }, t('tournament.back')),
  );
  return h(
    'div.page.sheet',
    h(
      'header.stack.no-print',
      h('h1', t('cards.title')),
      h('p.muted', t('cards.about')),
      loopbackNotice(link),
      controls,
    ),
    sheet,
  );
}
