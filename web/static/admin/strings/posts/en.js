export default {
  'posts.link': 'Link to a tournament or a game',
  'posts.link.hint': 'It need not be public.',
  'posts.link.bad': 'That is not the link of a tournament or a game.',
  'posts.tournaments': 'Public tournaments',
  'posts.games': 'Public games, open or under way',
  'posts.none': 'None just now.',
  'posts.waiting': 'Waiting for an opponent',
  'posts.playing': 'Being played',
  'posts.ask': 'Take down “{name}”?',
};
