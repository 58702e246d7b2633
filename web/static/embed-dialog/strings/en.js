export default {
  'embedding.title': 'Embed',
  'embedding.snippet': 'HTML for your own page',
  'embedding.hint': 'It shows the board live, and then as a replay. It has no chat, and nobody can play in it.',
  'embedding.pupil':
    'The frame shows no pupil’s name. But its HTML holds this game’s link, and the game’s own page names them.',
  'embedding.closed': 'This site is for members, so its games can’t be embedded.',
  'embedding.copy': 'Copy the HTML',
  'embedding.copied': 'HTML copied.',
  'embedding.copyYourself': 'The HTML is selected: copy it from there.',
  'embedding.picture': 'Picture',
  'embedding.alt': '{title}: the board at move {ply}',
  'embedding.save': 'Save as {format}',
};
