import { DEFAULT_GAME, GAMES } from '../games/index.js';
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { loadPart, mountParts, navigate } from '../lib/router.js';
import { stored } from '../lib/storage.js';
import { isClassOnly } from '../players/my-class.js';
import { describeSetup } from '../setup/describe.js';
import { fairStartField } from '../setup/fair-start.js';
import { botLevels, clockField, gameOptions, rulesFields, settable, withDefaults } from '../setup/fields.js';
import { checkbox, chips, field, form, select } from '../ui/controls.js';
import { nameField } from '../ui/name-field.js';
import { gameCard } from './game-card.js';

const OPPONENTS = ['friend', 'bot', 'device'];
/** More fields of an invitation. What they set on `room` overrides the form. */
const INVITATION_FIELDS = [() => import('./rated-field.js')];

/** The last game that was set up here, which the next starts from. */
const remembered = stored('setup', {
  game: DEFAULT_GAME,
  rules: /** @type {Record<string, import('../setup/fields.js').Rules>} */ ({}),
  clock: /** @type {Wire.Clock | null} */ (null),
  opponent: 'friend',
  seat: '',
  level: '3',
});

/**
 * The games to pick from, and the form that starts one.
 * @param {import('../lib/router.js').PageContext} context
 */
export async function newGame({ query, signal }) {
  const choice = { ...remembered.get(), public: false };
  choice.game = GAMES.find((game) => game === query.get('game')) ?? choice.game;
  const [options, ...cards] = await Promise.all([
    gameOptions(),
    ...GAMES.map((game) => gameCard(game, game === choice.game, () => change({ game }), signal)),
  ]);
  const rules = () => withDefaults(options[choice.game], choice.rules[choice.game]);

  const name = nameField(signal);
  const summary = h('small');
  const ruleFields = h('div');
  const start = h('button.primary.start');
  const level = field(
    t('bot.level'),
    select(botLevels(), choice.level, (level) => change({ level })),
  );
  const online = h(
    'div.pair',
    name.element,
    level,
    clockField(choice.clock, (clock) => change({ clock })),
  );
  const seats = /** @type {import('../ui/controls.js').Choice[]} */ (
    ['', '0', '1'].map((seat) => [seat, t(`home.seat${seat}`)])
  );
  const listing = checkbox(t('home.public'), false, (listed) => change({ public: listed }));
  isClassOnly(signal).then((is) => (listing.hidden = is));
  const fair = fairStartField(false, () => change({}));
  const seating = h(
    'div.stack.tight',
    fair.element,
    field(
      t('home.first'),
      select(seats, choice.seat, (seat) => change({ seat })),
    ),
    listing,
  );

  const extraFields = h('div.slot');
  const extras = /** @type {Partial<Wire.NewRoom>} */ ({});
  mountParts(INVITATION_FIELDS, extraFields, { room: extras, changed: () => change({}) });

  const isRated = () => choice.opponent === 'friend' && extras.rated;
  const rulesInForce = () => withDefaults(settable(options[choice.game], isRated()), rules());

  /** @param {Partial<typeof choice>} changes */
  function change(changes) {
    Object.assign(choice, changes);
    const { game, opponent } = choice;
    if (changes.game)
      fill(
        ruleFields,
        rulesFields(game, options[game], rules(), (set) => change({ rules: { ...choice.rules, [game]: set } })),
      );
    online.hidden = seating.hidden = opponent === 'device';
    name.element.hidden = extraFields.hidden = opponent !== 'friend';
    level.hidden = opponent !== 'bot';
    const setup = { game, rules: withDefaults(options[game], rulesInForce()) };
    fair.follow({ ...setup, rated: isRated() });
    fill(summary, describeSetup({ ...setup, fair_start: opponent !== 'device' && fair.isChosen() }));
    fill(start, t(`home.start.${opponent}`));
  }

  async function open() {
    remembered.set(choice);
    const setup = { game: choice.game, rules: rulesInForce() };
    if (choice.opponent === 'device') {
      const { startLocalGame } = await loadPart(() => import('../local/start.js'));
      return startLocalGame(setup);
    }
    await name.ensurePlayer();
    const body = {
      ...setup,
      clock: choice.clock,
      seat: choice.seat ? Number(choice.seat) : null,
      public: choice.public,
      fair_start: fair.isChosen(),
      ...(choice.opponent === 'bot' ? { bot: Number(choice.level) } : extras),
    };
    /** @type {Wire.OpenedRoom} */
    const room = await api('POST', '/rooms', { body, asPlayer: true, idempotencyKey: true, signal });
    return navigate(href(`/r/${room.id}`));
  }

  change({ game: choice.game });
  return {
    picker: h('div.games', { role: 'radiogroup', 'aria-label': t('home.game') }, cards),
    form: form(
      open,
      chips(
        t('home.against'),
        OPPONENTS.map((who) => [who, t(`home.against.${who}`)]),
        choice.opponent,
        (opponent) => change({ opponent }),
      ),
      online,
      extraFields,
      start,
      h('details', h('summary', t('home.rules'), summary), h('div.stack', ruleFields, seating)),
    ),
  };
}
