export default {
  'unrated.own':
    'Hindi nagbabago ang rating sa laro ng manlalaro at ng sarili niyang bot, o ng dalawang bot ng iisang may-ari.',
  'unrated.unplayed': 'Hindi nagbabago ang rating sa larong may manlalarong hindi tumira.',
};
