export default {
  'error.too_many_players': 'May {most} manlalaro na sa device na ito. Mag-alis muna ng isa sa pahina ng account.',
  'players.newGuest': 'Maglaro bilang bagong bisita',
  'signedOut.named': 'Na-sign out si {name} sa device na ito.',
  'signedOut.unnamed': 'Na-sign out ang device na ito.',
  'signedOut.why.account': 'Nangyayari ito kapag pinalitan ang password, o kapag ginawa ito mula sa ibang device.',
  'signedOut.why.guest':
    'Kung gumawa ka ng account, mag-sign in doon: naroon ang mga laro mo. Kung card ng klase ang gamit mo, baka kailangan ng bago.',
  'signedOut.why.card': 'Mag-sign in gamit ang iyong card. Kung hindi na ito gumagana, humingi ng bago sa iyong guro.',
  'signedOut.signIn': 'Mag-sign in ulit',
  'seat.notified': 'Para sa ibang manlalaro rito ang abisong iyon',
  'seat.switch': 'Maglaro bilang si {name}',
  'seat.account': 'Kung may account ka, mag-sign in para makuha ang puwesto mo.',
  'seat.signIn': 'Mag-sign in',
  'seat.guest':
    'Nasa browser o app na unang ginamit ang puwesto ng bisita. Buksan doon ang larong ito, saka ang Mga setting, saka ang “Lumipat sa ibang device”. Bibigyan ka nito ng link at code na magagamit dito.',
  'seat.code': 'May code ako',
};
