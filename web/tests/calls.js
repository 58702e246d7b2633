// Players and games, set up and played over plain HTTP.
import { expect } from '@playwright/test';

export const PASSWORD = 'correct horse';

/** A whole game of Watermelon Chess. Red's last step shuts in Green's a, b, c and m. */
export const MELON_GAME = 'l a q b t c n g r m k o t-p g-f n-d f-g r-n'.split(' ');

export const guest = (server, name) => server.api('POST', '/guests', { name });
export const guests = (server, ...names) => Promise.all(names.map((name) => guest(server, name)));
export const account = (server, name) => server.api('POST', '/accounts', { name, password: PASSWORD });

export const command = (server, id, session, body) => server.api('POST', `/rooms/${id}/commands`, body, session.token);
export const stateOf = (server, id) => server.api('GET', `/rooms/${id}`);
export const movesOf = async (server, id) => (await server.api('GET', `/matches/${id}`)).moves.map(({ move }) => move);

/** Waits for a room to change, and gives its new state. */
export async function stateAfter(server, id, { seq }) {
  let state;
  await expect.poll(async () => (state = await stateOf(server, id)).seq, { intervals: [30] }).toBeGreaterThan(seq);
  return state;
}

/** Starts a game by a challenge, and gives its id. Unless `setup` says otherwise, it is Kalah, and `first` is to move. */
export async function startRoom(server, first, second, setup = {}) {
  const challenge = { to: second.player.id, game: 'kalah', seat: 0, ...setup };
  const { id } = await server.api('POST', '/challenges', challenge, first.token);
  return (await server.api('POST', `/challenges/${id}/accept`, {}, second.token)).room;
}

/** Games of Kalah between the guests Ana and Ben, in which each has sown pit 1. It is Ana's turn, which is turn 2. */
export async function startSlowGames(server, count) {
  const [ana, ben] = await guests(server, 'Ana', 'Ben');
  const ids = [];
  while (ids.length < count) {
    const id = await startRoom(server, ana, ben, { clock: { days_per_move: 3 } });
    for (const [turn, player] of [ana, ben].entries())
      await command(server, id, player, { type: 'move', turn, move: '1' });
    ids.push(id);
  }
  return { ana, ben, ids };
}
