export default {
  'lobby.quick': 'Mabilisang tapatan',
  'lobby.waiting': '{count} ang naghihintay',
  'lobby.open': 'Mga bukas na laro',
  'lobby.create': 'Magbukas ng laro',
  'lobby.none': 'Wala pang bukas na laro. Magbukas ka, at makikita ito rito ng lahat.',
  'lobby.join': 'Sumali',
  'lobby.yours': 'Sa iyo',
  'lobby.classOnly': 'Sa klase mo ka naglalaro, kaya sarado sa iyo ang lobby.',
  'lobby.challenges': 'Mga hamon',
};
