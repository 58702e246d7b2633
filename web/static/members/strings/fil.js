export default {
  'members.title': 'Para sa mga miyembro ang site na ito',
  'members.how':
    'Mag-sign in, o gumamit ng class card o code mula sa ibang device. Kung bago ka, buksan ang link ng imbitasyon na ipinadala ng host.',
  'members.banned': 'Na-ban ng host si {name} sa site na ito.',
  'members.contact': 'Ang host:',
  'members.code.title': 'Card o code',
  'members.code': 'Code',
  'members.code.hint':
    'Nasa class card mo ito. O, sa device na pinaglaruan mo, buksan ang Mga setting, tapos “Lumipat sa ibang device”.',
  'members.code.go': 'Gamitin ang code',
  'members.code.wrong': 'Mali, gamit na o luma na ang code. Humingi ng bago.',
  'invited.invitation': 'Imbitasyon',
  'invited.title': 'Imbitasyon sa {site}',
  'invited.account': 'Sumali nang may account',
  'invited.guest': 'Sumali gamit ang pangalan lang',
  'invited.guest.hint':
    'Ang browser na ito lang ang makakakilala sa iyo. Kapag nabura ang data nito, kailangan mo ng bagong imbitasyon.',
  'invited.guest.go': 'Sumali',
  'invited.signIn': 'Miyembro ka na? Mag-sign in',
  'invited.member': 'Nandito ka na bilang {name}.',
  'invited.go': 'Tumuloy sa site',
  'invited.other': 'May ibang sasali sa device na ito',
};
