export default {
  'mark.person': 'May account',
  'mark.bot': 'Bot',
  'block.mute': 'I-mute',
  'block.block': 'I-block',
  'block.unmute': 'Alisin ang mute',
  'block.unblock': 'Alisin ang block',
  rated: 'May rating',
  'rated.terms':
    'Ang larong may rating ay para sa mga may account, sa karaniwang tuntunin o may patas na simula, at walang bawian.',
};
