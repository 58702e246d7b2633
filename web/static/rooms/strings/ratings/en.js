export default {
  'unrated.own': 'A game between a player and their own bot, or two bots of one owner, changes no rating.',
  'unrated.unplayed': 'A game in which a player never moved changes no rating.',
};
