export default {
  'learn.title': 'Paano laruin ang {game}',
  'learn.play': 'Maglaro ng {game}',
  'learn.try': 'Subukan:',
  'learn.done': 'Ganyan nga.',
  'learn.missed': 'Hindi iyan. Subukan muli.',
  'learn.kalah':
    'May isang hanay ng bahay at isang ulo ang bawat manlalaro. Panalo ang may mas maraming buto sa ulo sa huli. Dito, ikaw ang Pula at sa iyo ang malapit na hanay.',
  'learn.kalah.sow': 'Maghulog',
  'learn.kalah.sow.text':
    'Damputin ang lahat ng buto sa isang bahay mo at maghulog ng tig-isa sa bawat kasunod na butas, pakaliwa ang ikot. Hinuhulugan ang sarili mong ulo, pero nilalaktawan ang sa kalaro.',
  'learn.kalah.sow.try': 'pindutin ang alinmang bahay mo.',
  'learn.kalah.again': 'Tumira ulit',
  'learn.kalah.again.text':
    'Kapag sa ulo mo nahulog ang huling buto, titira ka ulit. Napagdurugtong ng magaling na manlalaro ang ganitong mga tira.',
  'learn.kalah.again.try': 'hanapin ang bahay na matatapos sa ulo mo.',
  'learn.kalah.capture': 'Kumain',
  'learn.kalah.capture.text':
    'Kapag sa bakanteng bahay mo nahulog ang huling buto, mapupunta ito sa ulo mo kasama ang lahat ng nasa katapat. Sa iba, walang makukuha kapag bakante ang katapat: puwedeng piliin ang alinman.',
  'learn.kalah.capture.try': 'kainin ang anim na buto.',
  'learn.kalah.end': 'Ang katapusan',
  'learn.kalah.end.text':
    'Tapos ang laro kapag naubos ang alinmang hanay. Ang natirang buto ay sa may-ari ng hanay, at panalo ang mas maraming laman ang ulo.',
  'learn.kalah.end.try': 'ihulog ang huli mong buto at manalo.',
  'learn.sungka':
    'Nilalaro ang sungka gamit ang mga sigay sa hugis-bangkang sungkaan. Panalo ang may mas maraming sigay sa ulo sa huli. Dito, ikaw ang Pula at sa iyo ang malapit na hanay.',
  'learn.sungka.sow': 'Maghulog',
  'learn.sungka.sow.text':
    'Damputin ang mga sigay sa isang bahay mo at maghulog ng tig-isa sa bawat kasunod na butas, maliban sa ulo ng kalaro. Tapos ang tira kapag sa bakanteng bahay nahulog ang huli. Kung sanay ka sa pakanang ikot, baguhin ito sa Mga setting.',
  'learn.sungka.sow.try': 'pindutin ang isang bahay mo.',
  'learn.sungka.relay': 'Magpatuloy',
  'learn.sungka.relay.text':
    'Kapag sa bahay na may laman nahulog ang huling sigay, sa alinmang panig, damputin lahat at magpatuloy. Puwedeng makailang ikot ang isang tira.',
  'learn.sungka.relay.try': 'tumira nang makapagpatuloy.',
  'learn.sungka.again': 'Tumira ulit',
  'learn.sungka.again.text': 'Kapag sa ulo mo nahulog ang huling sigay, pumili ng panibagong bahay.',
  'learn.sungka.again.try': 'magtapos sa ulo mo.',
  'learn.sungka.capture': 'Kumain',
  'learn.sungka.capture.text':
    'Kapag natapos ka sa bakanteng bahay mo at may laman ang katapat, mapupunta lahat iyon sa ulo mo kasama ang sigay mo.',
  'learn.sungka.capture.try': 'kainin ang pitong sigay.',
  'learn.sungka.race': 'Ang sabayan',
  'learn.sungka.race.text':
    'Sabay magsisimula ang dalawa. Palihim na pipili ng bahay ang bawat isa, saka sabay na maghuhulog sa iisang bilis. Kapag tumigil na pareho, salitan na, at una ang mas tumagal.',
  'learn.sungka.race.try': 'nakapili na ang Berde. Ikaw naman.',
  'learn.sungka.rounds': 'Mga round at sunog na bahay',
  'learn.sungka.rounds.text':
    'Nilalaktawan ang manlalarong ubos na ang hanay, at tapos ang round kapag ubos na pareho. Kung may kasunod pang round, pupunuin ng bawat isa ang hanay mula sa ulo niya. Sunog ang bahay na hindi mapuno, at lalaktawan ito sa round na iyon.',
  'learn.sungka.rounds.try': 'tapusin ang round at tingnang masunog ang mga bahay ng Berde.',
  'learn.watermelon':
    'Larong Tsino ng pagpapalibot, sa board na parang hiniwang pakwan. Tig-anim ang piyesa. Dito, sa iyo ang mga pulang hiwa.',
  'learn.watermelon.place': 'Maglagay',
  'learn.watermelon.place.text':
    'Salitang maglagay ng piyesa sa alinmang bakanteng punto hanggang mailagay ang labindalawa. Wala pang kainan. Puwede rin itong laktawan at magsimula sa nakaayos na puwesto.',
  'learn.watermelon.place.try': 'pindutin ang alinmang punto.',
  'learn.watermelon.step': 'Humakbang',
  'learn.watermelon.step.text': 'Sa bawat tira, ilipat ang isang piyesa sa guhit papunta sa katabing bakanteng punto.',
  'learn.watermelon.step.try': 'pindutin ang piyesa at saka ang punto, o hilahin ito.',
  'learn.watermelon.capture': 'Palibutan',
  'learn.watermelon.capture.text':
    'Kapag nawalan ng katabing bakanteng punto ang piyesa ng kalaro dahil sa hakbang mo, kain ito.',
  'learn.watermelon.capture.try': 'kulungin ang piyesa sa a.',
  'learn.watermelon.group': 'Mga pangkat',
  'learn.watermelon.group.text':
    'Sama-samang nabubuhay o nakakain ang magkakadugtong na piyesa. Ligtas ang pangkat hangga’t may katabing bakante ang kahit isa.',
  'learn.watermelon.group.try': 'kumain ng dalawang piyesa sa isang hakbang.',
  'learn.watermelon.end': 'Ang katapusan',
  'learn.watermelon.end.text':
    'Talo ang matirhan ng dalawang piyesa. Tabla kapag tatlong beses naulit ang posisyon, o makalipas ang 100 hakbang na walang kain (30 kung tigtatlo na ang piyesa).',
  'learn.watermelon.end.try': 'manalo sa isang hakbang.',
};
