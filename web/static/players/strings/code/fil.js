export default {
  'signin.title': 'Mag-sign in gamit ang code',
  'signin.code': 'Code',
  'signin.where': 'Sa device na pinaglaruan mo, buksan ang Mga setting, saka ang “Lumipat sa ibang device”.',
  'signin.go': 'Mag-sign in',
  'signin.wrong': 'Mali, nagamit na o luma na ang code. Humingi ng bago.',
  'signin.replaces': 'Si {name} ang gamit ng browser na ito ngayon. Makakabalik ka sa kanya sa pahina ng account.',
};
