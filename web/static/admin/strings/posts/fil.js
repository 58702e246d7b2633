export default {
  'posts.link': 'Link ng torneo o laro',
  'posts.link.hint': 'Hindi kailangang pampubliko ito.',
  'posts.link.bad': 'Hindi iyan link ng torneo o laro.',
  'posts.tournaments': 'Mga pampublikong torneo',
  'posts.games': 'Mga pampublikong laro, bukas o nilalaro',
  'posts.none': 'Wala sa ngayon.',
  'posts.waiting': 'Naghihintay ng kalaban',
  'posts.playing': 'Nilalaro',
  'posts.ask': 'Alisin ang “{name}”?',
};
