export default {
  'clock.none': 'Walang orasan',
  'clock.days': '{count} araw bawat tira',
  'clock.minutes': '{count} min',
  'clock.seconds': '{count} s',
  'rule.start': 'Mula sa itinakdang posisyon',
  'rule.fair': 'Patas na simula',
};
