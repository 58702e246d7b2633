export default {
  'embedding.title': 'I-embed',
  'embedding.snippet': 'HTML para sa sarili mong pahina',
  'embedding.hint':
    'Ipinapakita nito ang board nang live, at saka bilang replay. Walang chat, at walang makakatira rito.',
  'embedding.pupil':
    'Walang pangalan ng mag-aaral sa frame. Pero nasa HTML nito ang link ng laro, at nasa pahina ng laro ang pangalan nila.',
  'embedding.closed': 'Para sa mga miyembro ang site na ito, kaya hindi mai-embed ang mga laro nito.',
  'embedding.copy': 'Kopyahin ang HTML',
  'embedding.copied': 'Nakopya ang HTML.',
  'embedding.copyYourself': 'Napili na ang HTML: kopyahin ito mula roon.',
  'embedding.picture': 'Larawan',
  'embedding.alt': '{title}: ang board sa tira {ply}',
  'embedding.save': 'I-save bilang {format}',
};
