export default {
  'clock.none': 'No clock',
  'clock.days': { one: '{count} day a move', other: '{count} days a move' },
  'clock.minutes': '{count} min',
  'clock.seconds': '{count} s',
  'rule.start': 'From a set position',
  'rule.fair': 'Fair start',
};
