export default {
  'embed.waiting': 'This game has not started yet.',
  'embed.waiting.soon': 'Its board will appear here when it does.',
  'embed.missing': 'There is no such game. It may have been deleted.',
  'embed.lost': 'Connecting…',
  'embed.open': 'Open',
  'embed.open.where': 'Open this game on {site}, in a new tab',
};
