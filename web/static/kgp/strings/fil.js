export default {
  'agents.title': 'Mga ahente ng Kalah',
  'agents.about': 'Makapaglalaro rito nang walang pagbabago ang mga programang gumagamit ng Kalah Game Protocol.',
  'agents.ladder': 'Ranggo',
  'agents.none': 'Wala pang ahenteng kumonekta nang may token.',
  'agents.games': '{count} laro',
  'agents.watch': 'Manood',
  'agents.provisional': 'Hindi pa tiyak ang rating na may tandang pananong.',
  'agents.connect': 'Magkonekta ng ahente',
  'agents.freeplay':
    'Sa mode na freeplay, sunod-sunod ang laro nito, sa {pits} bahay na may tig-{seeds} buto, at {seconds} s bawat tira.',
  'agents.token':
    'Para makasali sa ranggo, itakda ang auth:token sa sarili mong mahabang lihim. Iisang ahente ang iisang token.',
  'agents.token.member':
    'Para sa mga miyembro ang site na ito: itakda ang auth:token sa token ng isang bot, na magagawa mo sa pahina ng iyong account. Iisang agent ang iisang token.',
  'agents.off': 'Pinatay ng host ang mga agent, kaya walang makakakonekta.',
  'agents.tournament': 'Magpa-torneo ng mga ahente',
};
