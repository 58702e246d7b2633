export default {
  'local.title': 'Dalawa sa iisang device',
  'local.undo': 'Bawiin',
  'local.flip': 'Baligtarin',
  'local.again': 'Maglaro ulit',
  'local.restart': 'Ulitin',
  'local.restart.title': 'Uulitin ba mula sa simula?',
  'local.restart.text': 'Mawawala ang larong ito.',
  'local.secret': 'Sabay kayong maghuhulog, kaya pumili nang palihim. {name}, huwag sumilip!',
  'local.pass': 'Iabot ang device kay {name}',
  'local.hidden': 'Nakatago ang unang pili hanggang makapili ang pangalawa.',
  'local.ready': 'Handa na si {name}',
  'local.unfinished.title': 'May larong hindi pa tapos',
  'local.unfinished.text':
    'Isang laro lang ang natatabi sa device na ito. Mapapalitan ng bago ang laro ninyong {game}.',
  'local.unfinished.replace': 'Magsimula ng bago',
  'local.unfinished.resume': 'Ituloy iyon',
};
