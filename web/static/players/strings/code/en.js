export default {
  'signin.title': 'Sign in with a code',
  'signin.code': 'Code',
  'signin.where': 'On the device that you played on, open Settings, then “Move to another device”.',
  'signin.go': 'Sign in',
  'signin.wrong': 'That code is wrong, used or too old. Ask for a new one.',
  'signin.replaces': 'This browser plays as {name} now. You can switch back on the account page.',
};
