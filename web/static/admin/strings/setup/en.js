export default {
  'firstAdmin.title': 'Become the administrator',
  'firstAdmin.about': 'This site has no administrator yet. The account that you make here will run it.',
  'firstAdmin.make': 'Make the administrator’s account',
  'firstAdmin.promote.about': 'This site has no administrator yet. You are signed in as {name}.',
  'firstAdmin.promote': 'Make this account the administrator',
  'firstAdmin.another': 'To run the site with an account that you have, sign in to it first.',
  'firstAdmin.over': 'This link no longer works',
  'firstAdmin.again':
    'Restart the server: while there is no administrator, it prints a new link each time that it starts.',
  'firstAdmin.command': 'Or appoint an account on the server’s command line:',
  'firstAdmin.signIn': 'I am the administrator already',
};
