export default {
  'agents.title': 'Kalah agents',
  'agents.about': 'Programs that speak the Kalah Game Protocol play here unchanged.',
  'agents.ladder': 'Ladder',
  'agents.none': 'No agent has connected with a token yet.',
  'agents.games': { one: '{count} game', other: '{count} games' },
  'agents.watch': 'Watch',
  'agents.provisional': 'A question mark means that the rating is still uncertain.',
  'agents.connect': 'Connect an agent',
  'agents.freeplay':
    'In the mode freeplay it gets game after game, on {pits} pits of {seeds} seeds, with {seconds} s a move.',
  'agents.token': 'To join the ladder, set auth:token to a long secret of your own. The same token is the same agent.',
  'agents.token.member':
    'This site is for members: set auth:token to the token of a bot, which you can make on your account page. The same token is the same agent.',
  'agents.off': 'The host has turned agents off, so none can connect.',
  'agents.tournament': 'Run a tournament of agents',
};
