export default {
  'mark.person': 'Account',
  'mark.bot': 'Bot',
  'block.mute': 'Mute',
  'block.block': 'Block',
  'block.unmute': 'Unmute',
  'block.unblock': 'Unblock',
  rated: 'Rated',
  'rated.terms': 'A rated game is between accounts, on the default rules or with a fair start. It has no takebacks.',
};
