// Games by correspondence, set up and played over plain HTTP.

export const command = (server, id, session, body) => server.api('POST', `/rooms/${id}/commands`, body, session.token);
export const movesOf = async (server, id) => (await server.api('GET', `/matches/${id}`)).moves.map(({ move }) => move);

/** Games of Kalah between the guests Ana and Ben, in which each has sown pit 1. It is Ana's turn, which is turn 2. */
export async function startSlowGames(server, count) {
  const [ana, ben] = await Promise.all(['Ana', 'Ben'].map((name) => server.api('POST', '/guests', { name })));
  const ids = [];
  while (ids.length < count) {
    const challenge = { to: ben.player.id, game: 'kalah', seat: 0, clock: { days_per_move: 3 } };
    const { id } = await server.api('POST', '/challenges', challenge, ana.token);
    const { room } = await server.api('POST', `/challenges/${id}/accept`, {}, ben.token);
    for (const [turn, player] of [ana, ben].entries())
      await command(server, room, player, { type: 'move', turn, move: '1' });
    ids.push(room);
  }
  return { ana, ben, ids };
}
