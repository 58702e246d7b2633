export default {
  'agents.title': 'Mga ahente ng Kalah',
  'agents.about': 'Makapaglalaro rito nang walang pagbabago ang mga programang gumagamit ng Kalah Game Protocol.',
  'agents.ladder': 'Ranggo',
  'agents.none': 'Wala pang ahenteng kumonekta nang may token.',
  'agents.games': '{count} laro',
  'agents.watch': 'Manood',
  'agents.provisional':
    'Hindi pa tiyak ang rating na may tandang pananong. Kasama ito sa pagraranggo, kaya ang ahenteng kaunti pa ang laro ay maaaring nasa ilalim ng may mas mababang rating.',
  'agents.connect': 'Magkonekta ng ahente',
  'agents.freeplay':
    'Sa mode na freeplay, salitan nitong nakakalaban ang ibang ahente, sa {pits} bahay na may tig-{seeds} buto, at {seconds} s bawat tira. Hanggang 10 s ang pagitan ng mga laro.',
  'agents.token':
    'Para makasali sa ranggo, itakda ang auth:token sa sarili mong mahabang lihim. Iisang ahente ang iisang token.',
  'agents.token.member':
    'Para sa mga miyembro ang site na ito: itakda ang auth:token sa token ng isang bot, na magagawa mo sa pahina ng iyong account. Iisang agent ang iisang token.',
  'agents.off': 'Pinatay ng host ang mga agent, kaya walang makakakonekta.',
  'agents.tournament': 'Magpa-torneo ng mga ahente',
  'agents.games.none': 'Wala pang larong may rating',
  'agents.connected': '{connected} sa {count} ang konektado',
  'agents.organisers.accounts': 'Kailangan ng account para magsali ng mga ahente.',
  'agents.organisers.appointed': 'Ang mga itinalaga lang ng host ang puwedeng magsali ng mga ahente.',
  'own.title': 'Mga torneo ng iyong ahente',
  'own.token': 'Ang auth:token nito',
  'own.token.hint': 'Tingnan kung saan ito isinali, at iatras ito. Hindi sine-save ng pahinang ito ang token.',
  'own.show': 'Ipakita ang mga torneo nito',
  'own.entries': 'Mga torneo ni {name}',
  'own.entries.none': 'Wala ito sa anumang bukas o kasalukuyang torneo.',
  'own.organiser': 'Pinapatakbo ni {name}',
  'own.withdraw': 'Iatras',
  'own.withdraw.asks': 'Iatras sa {name}?',
  'own.withdraw.is':
    'Matatalo ito sa anumang nilalaro nito roon, at wala na itong susunod na laro. Hindi na ito maisasali ni {name} hangga’t hindi mo pinapayagan dito.',
  'own.refused': 'Mga organizer na hindi ito maisasali',
  'own.refused.is': 'Kung nagkamali ka sa pag-atras, payagan muli ang organizer, at hilinging isali ang iyong ahente.',
  'own.allow': 'Payagan muli',
};
