export default {
  'about.contact': 'Kontak',
  'about.rules': 'Mga patakaran at privacy',
  'about.none': 'Walang ibinigay na patakaran o kontak ang host.',
};
