export default {
  'push.title': 'Mga abiso',
  'push.switch': 'Abisuhan ako sa tira, hamon at resulta',
  'push.connecting': 'Kumokonekta…',
  'push.on': 'Aabisuhan ka, kahit sarado ang pahinang ito.',
  'push.offer': 'Abisuhan ako',
  'push.offer.help': 'Maaabisuhan ka ng device na ito kapag tira mo na, at bago maubos ang oras mo.',
  'push.turnOn': 'I-on',
  'push.dismiss': 'Huwag nang ipakita',
  'push.http': 'Walang abiso sa http.',
  'push.http.help': 'Humingi sa host ng address na https.',
  'push.messenger': 'Walang abiso sa app na ito.',
  'push.messenger.help':
    'Buksan ang laro sa Chrome, Firefox o Safari. May code sa Mga setting para makapasok ka roon, dala ang mga laro mo.',
  'push.iphone': 'Sa Home Screen lang may abiso.',
  'push.iphone.help':
    'Sa Safari, pindutin ang Share, tapos Add to Home Screen, at doon buksan ang laro. Kailangan ng iOS 16.4.',
  'push.browser': 'Walang abiso sa browser na ito.',
  'push.browser.help': 'Gumamit ng Chrome, Firefox, Edge o Safari, at huwag sa private window.',
  'push.blocked': 'Naka-block ang mga abiso.',
  'push.blocked.help': 'Payagan ang mga ito para sa site na ito sa settings ng browser.',
  'push.unreachable': 'Hindi makakonekta ang abiso.',
  'push.unreachable.help':
    'Hindi maabot ng browser na ito ang push service nito, kaya bukas na pahina lang ang makakaabiso sa iyo. Wala nito ang private window, at hindi naaabot ang sa Chrome sa mainland China. Baka gumana sa ibang browser.',
  'push.refused': 'Hindi maabisuhan ang browser na ito.',
  'push.refused.help':
    'Gumamit ng Chrome, Firefox, Edge o Safari, o hilingin sa host na payagan ang push service ng browser na ito.',
  'push.byHand': 'Habang wala pa, puwede kayong magpadalahan ng link ng laro pagkatapos ng bawat tira.',
  'push.tell': 'Ipadala: “tira mo na”',
  'push.tell.how': 'Kopyahin ito, at ipadala kay {name}.',
  'push.yourMove': 'Tira mo na!',
};
