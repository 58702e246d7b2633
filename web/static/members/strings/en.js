export default {
  'members.title': 'This site is for members',
  'members.how':
    'Sign in, or use a class card or a code from another device. If you are new, open the invitation link that the host sent you.',
  'members.banned': 'The host has banned {name} from this site.',
  'members.contact': 'The host:',
  'members.code.title': 'A card or a code',
  'members.code': 'Code',
  'members.code.hint':
    'It is on your class card. Or, on the device that you played on, open Settings, then “Move to another device”.',
  'members.code.go': 'Use the code',
  'members.code.wrong': 'That code is wrong, used or too old. Ask for a new one.',
  'invited.invitation': 'Invitation',
  'invited.title': 'An invitation to {site}',
  'invited.account': 'Join with an account',
  'invited.guest': 'Join with just a name',
  'invited.guest.hint': 'Only this browser will know you. If its data is cleared, you need a new invitation.',
  'invited.guest.go': 'Join',
  'invited.signIn': 'Already a member? Sign in',
  'invited.member': 'You are already here, as {name}.',
  'invited.go': 'Go on to the site',
  'invited.other': 'Someone else is joining on this device',
};
