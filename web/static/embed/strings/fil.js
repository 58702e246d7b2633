export default {
  'embed.waiting': 'Hindi pa nagsisimula ang larong ito.',
  'embed.waiting.soon': 'Lalabas dito ang board kapag nagsimula na.',
  'embed.missing': 'Walang ganitong laro. Maaaring nabura na ito.',
  'embed.lost': 'Kumokonekta…',
  'embed.open': 'Buksan',
  'embed.open.where': 'Buksan ang larong ito sa {site}, sa bagong tab',
};
