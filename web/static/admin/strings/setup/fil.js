export default {
  'firstAdmin.title': 'Maging administrator',
  'firstAdmin.about': 'Wala pang administrator ang site na ito. Ang account na gagawin mo rito ang mamamahala nito.',
  'firstAdmin.make': 'Gawin ang account ng administrator',
  'firstAdmin.promote.about': 'Wala pang administrator ang site na ito. Naka-sign in ka bilang {name}.',
  'firstAdmin.promote': 'Gawing administrator ang account na ito',
  'firstAdmin.another': 'Para mamahala gamit ang dati mong account, mag-sign in muna roon.',
  'firstAdmin.over': 'Hindi na gumagana ang link na ito',
  'firstAdmin.again':
    'I-restart ang server: habang walang administrator, naglalabas ito ng bagong link tuwing magsisimula.',
  'firstAdmin.command': 'O magtalaga ng account sa command line ng server:',
  'firstAdmin.signIn': 'Administrator na ako',
};
