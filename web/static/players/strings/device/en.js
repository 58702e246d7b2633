export default {
  'error.too_many_players': 'This device holds {most} players. Remove one on the account page first.',
  'players.newGuest': 'Play as a new guest',
  'signedOut.named': '{name} was signed out on this device.',
  'signedOut.unnamed': 'This device was signed out.',
  'signedOut.why.account': 'That happens when the password is changed, or when it is done from another device.',
  'signedOut.why.guest':
    'If you have made an account, sign in to it: your games are there. If you use a class’s card, you may need a new one.',
  'signedOut.why.card': 'Sign in with your card. If it no longer works, ask your teacher for a new one.',
  'signedOut.signIn': 'Sign in again',
  'seat.notified': 'That notification was for another player here',
  'seat.switch': 'Play as {name}',
  'seat.account': 'If you have an account, sign in to get your seat.',
  'seat.signIn': 'Sign in',
  'seat.guest':
    'A guest’s seat stays with the browser or app that took it. Open this game there, then Settings, then “Move to another device”. It gives you a link and a code to use here.',
  'seat.code': 'I have a code',
};
