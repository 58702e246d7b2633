export default {
  'report.what': 'Ano ang gusto mong iulat?',
  'report.what.line': 'Ang mensaheng “{name}”',
  'report.what.name': 'Ang pangalang “{name}”',
  'report.what.game': 'Ang larong ito',
  'report.what.tournament': 'Ang torneong “{name}”',
  'report.why': 'Bakit?',
  'report.reason.offensive': 'Bastos',
  'report.reason.harassment': 'Pambu-bully',
  'report.reason.spam': 'Spam',
  'report.reason.cheating': 'Pandaraya',
  'report.reason.other': 'Iba pa',
  'report.note': 'Tala (opsyonal)',
  'report.private': 'Makikita ng mga moderator ang pangalan mo. Hindi sasabihan ang iniulat mo.',
  'report.withChat': 'Makikita rin nila ang chat sa paligid nito, gaya ng nababasa mo.',
  'report.send': 'Ipadala ang ulat',
  'report.sent': 'Salamat. Nasa mga moderator na ang ulat mo.',
  'report.nobody': 'Walang ibang maiuulat dito.',
  'report.unread':
    'Walang moderator ang site na ito, kaya walang babasa ng ulat. Puwede mong i-mute o i-block ang manlalaro, o sabihan ang nagpapatakbo ng site.',
  takedown: 'Alisin',
  'takedown.done': 'Inalis na',
  'takedown.about.line': 'Buburahin ang mensahe para sa lahat.',
  'takedown.about.name':
    'Bibigyan ang manlalaro ng gawa-gawang pangalang hindi niya mapapalitan. Iyon na ang gagamitin ng account sa pag-sign in.',
  'takedown.about.game':
    'Mawawala ang laro sa mga pampublikong listahan. Kung hindi pa tapos, kakanselahin ito, at walang rating na magbabago.',
  'takedown.about.tournament': 'Tuluyang buburahin ang torneo, at kakanselahin ang mga larong hindi pa tapos.',
};
