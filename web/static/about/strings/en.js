export default {
  'about.contact': 'Contact',
  'about.rules': 'Rules and privacy',
  'about.none': 'The host has given no rules and no contact.',
};
