import { api } from '../lib/api.js';
import { fill, h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate, setTitle } from '../lib/router.js';
import { Socket } from '../lib/socket.js';
import { stored } from '../lib/storage.js';
import { challengeItem, describeWish } from '../challenges/list-item.js';
import { challenges, changes, propose } from '../challenges/events.js';
import { hasAccount, isMe, mark } from '../ui/accounts.js';
import { askForGame, gameChips } from '../challenges/dialog.js';
import { playerSearch } from '../players/search.js';
import { button, checkbox } from '../ui/controls.js';
import { describeClock } from '../setup/describe.js';

export const strings = ['setup/strings', 'setup/strings/fields', 'ui/strings', 'players/strings'];
export const styles = ['players/players.css'];

/** Few, so that those who wait meet. @type {(Wire.Clock | null)[]} */
const CLOCKS = [
  { initial_s: 60, increment_s: 1 },
  { initial_s: 180, increment_s: 2 },
  { initial_s: 300, increment_s: 3 },
  { initial_s: 600, increment_s: 5 },
  { days_per_move: 3 },
  null,
];

const remembered = stored('seek', { game: 'kalah', rated: false });

/** A tile for each clock, which says how many wait for it. */
function quickPairing() {
  const wish = { ...remembered.get(), rated: remembered.get().rated && hasAccount() };
  const counts = CLOCKS.map(() => h('small'));
  /** @type {Wire.Pool[]} */
  let pools = [];
  const count = (latest = pools) => {
    pools = latest;
    const alike = pools.filter(({ game, rated }) => game === wish.game && rated === wish.rated);
    CLOCKS.forEach((clock, at) => {
      const waiting = alike.find((pool) => describeClock(pool.clock) === describeClock(clock))?.waiting;
      fill(counts[at], waiting && t('lobby.waiting', { count: waiting }));
    });
  };
  /** @param {Partial<typeof wish>} changed */
  const change = (changed) => {
    remembered.set(Object.assign(wish, changed));
    count();
  };
  const tiles = CLOCKS.map((clock, at) =>
    button([describeClock(clock), counts[at]], () => propose('/seeks', { ...wish, clock })),
  );
  const rated = hasAccount()
    ? checkbox(t('rated'), wish.rated, (rated) => change({ rated }))
    : h('small', h('a', { href: href('/account') }, t('rated.needs')));
  return { fields: [gameChips(wish.game, (game) => change({ game })), rated, h('div.tiles', tiles)], count };
}

/** @param {Wire.OpenGame} open */
function openGameItem({ room, rating }) {
  const maker = /** @type {Wire.Player} */ (room.players.find(Boolean));
  const name = h('strong', h('bdi', maker.name), rating !== null && ` (${rating})`, ' ', mark(maker));
  const badge = isMe(maker) ? h('span.badge', t('lobby.yours')) : h('span.badge.urgent', t('lobby.join'));
  return h(
    'li',
    h('a.item', { href: href(`/r/${room.id}`) }, h('span.person', name, h('small', describeWish(room))), badge),
  );
}

/** @param {object} wish */
async function openGame(wish) {
  /** @type {Wire.OpenedRoom} */
  const { id } = await api('POST', '/rooms', { body: { ...wish, public: true }, asPlayer: true, once: true });
  await navigate(href(`/r/${id}`));
}

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ signal }) {
  setTitle(t('nav.lobby'));
  const [pairing, games, seeking, challenged] = [
    quickPairing(),
    h('div'),
    h('div.seeking', { role: 'status' }),
    h('section.card.stack.tight'),
  ];
  /** @param {Wire.LobbyView} lobby */
  const show = (lobby) => {
    pairing.count(lobby.pools);
    refill(games, lobby.games, () =>
      lobby.games.length ? h('ul.list', lobby.games.map(openGameItem)) : h('p.muted', t('lobby.none')),
    );
  };
  const showChallenges = () => {
    const [seeks, direct] = [false, true].map((aimed) =>
      [...challenges.values()].filter(({ to }) => Boolean(to) === aimed),
    );
    refill(seeking, seeks, () => seeks.map(challengeItem));
    challenged.hidden = !direct.length;
    refill(challenged, direct, () => [h('h2', t('lobby.challenges')), direct.map(challengeItem)]);
  };
  show(await api('GET', '/lobby', { signal }));
  const socket = new Socket(
    '/events/ws',
    {
      opened: () => void socket.send({ type: 'watch_lobby' }),
      heard: (frame) => frame.type === 'lobby' && show(frame),
    },
    signal,
  );
  changes.addEventListener('change', showChallenges, { signal });
  showChallenges();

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
