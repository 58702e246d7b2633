import { askForGame } from '../challenges/dialog.js';
import { challengeItem, describeChallenge } from '../challenges/list-item.js';
import { DEFAULT_GAME, loadAllGames } from '../games/index.js';
import { challenges, propose, updateChallenge, watch } from '../inbox/model.js';
import { api } from '../lib/api.js';
import { fill, h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate, setTitle } from '../lib/router.js';
import { session, stored } from '../lib/storage.js';
import { isClassOnly } from '../players/my-class.js';
import { playerSearch } from '../players/search.js';
import { describeClock } from '../setup/describe.js';
import { fairStartField } from '../setup/fair-start.js';
import { gameChips } from '../setup/fields.js';
import { accountBadge, hasAccount, isMe } from '../ui/accounts.js';
import { button, checkbox } from '../ui/controls.js';
import { watchLobby } from './live-lobby.js';

export const strings = [
  'setup/strings',
  'setup/strings/fields',
  'ui/strings',
  'challenges/strings',
  'players/strings',
  'lobby/strings',
];
export const styles = ['lobby/lobby.css'];

/** Only a few, so that waiting players find each other. @type {(Wire.Clock | null)[]} */
const CLOCKS = [
  { initial_s: 60, increment_s: 1 },
  { initial_s: 180, increment_s: 2 },
  { initial_s: 300, increment_s: 3 },
  { initial_s: 600, increment_s: 5 },
  { days_per_move: 3 },
  null,
];

const remembered = stored('seek', { game: DEFAULT_GAME, rated: false });
/** Null until the reader has chosen here. */
const rememberedFair = stored('seek.fair', /** @type {boolean | null} */ (null));

/** A tile for each clock, which says how many wait for it. */
function quickPairing() {
  const setup = { ...remembered.get(), rated: remembered.get().rated && hasAccount() };
  const fair = fairStartField(rememberedFair.get() ?? setup.rated, () => change({}));
  fair.follow(setup);
  const counts = CLOCKS.map(() => h('small'));
  /** @type {Wire.Pool[]} */
  let pools = [];
  const count = (latest = pools) => {
    pools = latest;
    const alike = pools.filter(
      ({ game, rated, fair_start = false }) =>
        game === setup.game && rated === setup.rated && fair_start === fair.isChosen(),
    );
    CLOCKS.forEach((clock, at) => {
      const waiting = alike.find((pool) => describeClock(pool.clock) === describeClock(clock))?.waiting;
      fill(counts[at], waiting && t('lobby.waiting', { count: waiting }));
    });
  };
  /** @param {Partial<typeof setup>} changed */
  const change = (changed) => {
    remembered.set(Object.assign(setup, changed));
    fair.follow(setup);
    rememberedFair.set(fair.isWanted());
    count();
  };
  const tiles = CLOCKS.map((clock, at) =>
    button([describeClock(clock), counts[at]], () =>
      propose('/seeks', { ...setup, fair_start: fair.isChosen(), clock }),
    ),
  );
  const rated = hasAccount()
    ? checkbox(t('rated'), setup.rated, (rated) => change({ rated }))
    : h('small', h('a', { href: href('/account') }, t('rated.needs')));
  return {
    fields: [
      gameChips(t('players.game'), setup.game, (game) => change({ game })),
      rated,
      fair.element,
      h('div.tiles', tiles),
    ],
    count,
  };
}

/** @param {Wire.OpenGame} open */
function openGameItem({ room, rating }) {
  const maker = /** @type {Wire.Player} */ (room.players.find(Boolean));
  const name = h('strong', h('bdi', maker.name), rating !== null && ` (${rating})`, ' ', accountBadge(maker));
  const badge = isMe(maker) ? h('span.badge', t('lobby.yours')) : h('span.badge.urgent', t('lobby.join'));
  return h(
    'li',
    h('a.item', { href: href(`/r/${room.id}`) }, h('span.person', name, h('small', describeChallenge(room))), badge),
  );
}

/** Those whom the reader has blocked, if that can be found out. @param {AbortSignal} signal */
async function blockedIds(signal) {
  /** @type {Wire.BlockList | null} */
  const list = session.get() && (await api('GET', '/me/blocks', { signal }).catch(() => null));
  return new Set(list?.blocks.filter(({ level }) => level === 'block').map(({ player }) => player.id));
}

/** @param {object} setup */
async function openGame(setup) {
  /** @type {Wire.OpenedRoom} */
  const { id } = await api('POST', '/rooms', {
    body: { ...setup, public: true },
    asPlayer: true,
    idempotencyKey: true,
  });
  await navigate(href(`/r/${id}`));
}

const classOnlyPage = () =>
  h(
    'div.page.narrow.empty',
    h('h1', t('nav.lobby')),
    h('p', t('lobby.classOnly')),
    h('a.button.primary', { href: href('/class') }, t('nav.class')),
  );

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ signal }) {
  setTitle(t('nav.lobby'));
  if (await isClassOnly(signal)) return classOnlyPage();
  const [blocked] = await Promise.all([blockedIds(signal), loadAllGames()]);
  const pairing = quickPairing();
  const games = h('div');
  const seeking = h('div.seeking', { role: 'status' });
  const challenged = h('section.card.stack.tight');
  /** @param {Wire.LobbyView} lobby */
  const show = (lobby) => {
    pairing.count(lobby.pools);
    // The list is the same for everyone, so the server can't leave these out.
    const open = lobby.games.filter(({ room }) => !room.players.some((player) => player && blocked.has(player.id)));
    refill(games, open, () => (open.length ? h('ul.list', open.map(openGameItem)) : h('p.muted', t('lobby.none'))));
  };
  const showChallenges = () => {
    const [seeks, direct] = [false, true].map((aimed) =>
      [...challenges.values()].filter(({ to }) => Boolean(to) === aimed),
    );
    refill(seeking, seeks, () => seeks.map((each) => challengeItem(each, updateChallenge)));
    challenged.hidden = !direct.length;
    refill(challenged, direct, () => [
      h('h2', t('lobby.challenges')),
      direct.map((each) => challengeItem(each, updateChallenge)),
    ]);
  };
  await watchLobby(show, signal);
  watch(showChallenges, signal);

  const create = button(t('lobby.create'), () => askForGame(t('lobby.create'), hasAccount(), openGame));
  return h(
    'div.page',
    h('h1', t('nav.lobby')),
    challenged,
    h(
      'div.columns',
      h('section.card.stack', h('h2', t('lobby.quick')), pairing.fields, seeking),
      h(
        'div.stack',
        h('section.card.stack.tight', h('div.row.spread', h('h2', t('lobby.open')), create), games),
        playerSearch(signal),
      ),
    ),
  );
}
