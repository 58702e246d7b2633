export default {
  'series.results': 'Kabuuang resulta',
  'series.part': 'Bahagi ng isang serye ang board na ito.',
  'series.later': 'Pagkatapos ng board na ito: {sizes}',
  'series.total': 'Kabuuan',
  'series.current': 'Board {number} sa {count}: {size}',
  'series.scoring':
    'Ang kabuuan ay ang suma ng mga puntos sa lahat ng board, at iisa ang ranggo ng magkaparehong kabuuan. Ang gitling ay board na hindi nalaro.',
  'series.delete': 'Burahin ang lahat ng board',
  'series.delete.asks': 'Burahin ang buong {name}?',
  'series.delete.is':
    'Tuluyang mawawala ang torneo ng bawat board at ang talaang ito, at ititigil ang mga kasalukuyang laro. Mananatili ang mga tapos na laro sa kasaysayan ng mga manlalaro.',
};
