export default {
  'settings.language': 'Wika',
  'settings.auto': 'Awtomatiko',
  'settings.translations': 'Isinulat ng isang AI model ang mga salin sa Filipino at Tsino, at maaaring may mali.',
  'settings.theme': 'Kulay',
  'settings.light': 'Maliwanag',
  'settings.dark': 'Madilim',
  'settings.speed': 'Bilis ng mga tira',
  'settings.speed.slow': 'Mabagal',
  'settings.speed.normal': 'Karaniwan',
  'settings.speed.fast': 'Mabilis',
  'settings.speed.off': 'Agad',
  'settings.sound': 'Mahihinang tunog',
  'settings.confirmMoves': 'Kumpirmahin ang bawat tira online',
  'settings.clockwise': 'Pakanan ang ikot ng Sungka, nasa kaliwa ang ulo ko',
  'settings.saved': 'Na-save na.',
  'settings.name.account':
    'Ito rin ang pangalang gamit mo sa pag-sign in. Kapag pinalitan mo, makukuha na ng iba ang luma.',
  'device.switch': 'Magpalit ng manlalaro',
  'device.move': 'Lumipat sa ibang device',
  'device.have': 'May code ako',
  'device.how':
    'Buksan ang link na ito sa kabilang browser, o i-type roon ang code sa Mga setting. Isang beses lang ito gagana, hanggang {time}. Maglalaro bilang ikaw ang sinumang gumamit nito.',
};
