export default {
  'lobby.quick': 'Quick pairing',
  'lobby.waiting': '{count} waiting',
  'lobby.open': 'Open games',
  'lobby.create': 'Open a game',
  'lobby.none': 'Nobody has a game open. Open one, and it shows here for everyone.',
  'lobby.join': 'Join',
  'lobby.yours': 'Yours',
  'lobby.classOnly': 'You play with your class, so the lobby is closed to you.',
  'lobby.challenges': 'Challenges',
};
