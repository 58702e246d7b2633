// The cards of pupils who were entered in a tournament with no class, and the way to make them one.
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate, setTitle } from '../lib/router.js';
import { organisingNotice } from '../players/organising.js';
import { field, form } from '../ui/controls.js';
import { createClass, issueCards, myClasses } from './calls.js';
import { adoptTournamentCodes } from './codes.js';
import { classNameInput } from './new-class.js';
import { cardSheet } from './sheet.js';

export const strings = ['classes/strings'];
export const styles = ['classes/classes.css'];

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params: { id }, signal }) {
  /** @type {[Wire.Tournament, Wire.Pupils, Wire.ClassSummary[]]} */
  const [tournament, own, mine] = await Promise.all([
    api('GET', `/tournaments/${id}`, { signal }),
    api('GET', `/tournaments/${id}/pupils`, { signal }),
    myClasses(signal),
  ]);
  const classes = mine.filter((klass) => tournament.classes.some((each) => each.id === klass.id));
  adoptTournamentCodes(id);
  const ownIds = new Set(own.players.map((player) => player.id));
  const pupils = tournament.standings.filter(({ player }) => ownIds.has(player.id)).sort((a, b) => a.number - b.number);
  /** @param {string} klass */
  const cardsOf = (klass) => href(`/c/${klass}/cards`, { tournament: id });
  if (!pupils.length && classes.length === 1) return void navigate(cardsOf(classes[0].id), { replace: true });

  setTitle(`${t('sheet.title')} · ${tournament.name}`);
  /** @param {string[]} players */
  const replace = (players) => issueCards(`/tournaments/${id}`, { players });
  const name = classNameInput(tournament.name);
  const convert = async () => navigate(cardsOf(await createClass({ name: name.value, tournament: id })));
  return h(
    'div.page.class.sheet',
    h(
      'header.stack.no-print',
      h('h1', t('sheet.title')),
      h(
        'div.row',
        h('a.button', { href: href(`/t/${id}`) }, t('sheet.back')),
        classes.map((klass) => h('a.button', { href: cardsOf(klass.id) }, h('bdi', klass.name))),
      ),
      pupils.length > 0 &&
        !(await organisingNotice()) &&
        h(
          'section.card',
          form(
            convert,
            h('p', t('sheet.convert.about')),
            h('div.row.bottom', field(t('classes.name'), name), h('button', t('sheet.convert'))),
          ),
        ),
    ),
    (pupils.length > 0 || !classes.length) && (await cardSheet({ title: tournament.name, pupils, replace }, signal)),
  );
}
