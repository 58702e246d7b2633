export default {
  'series.results': 'Overall results',
  'series.part': 'This board is one of a series.',
  'series.later': 'After this board: {sizes}',
  'series.total': 'Total',
  'series.current': 'Board {number} of {count}: {size}',
  'series.scoring':
    'The total is the sum of the points on all boards, and equal totals share a rank. A dash marks a board that was not played.',
  'series.delete': 'Delete all boards',
  'series.delete.asks': 'Delete all of {name}?',
  'series.delete.is':
    'Every board’s tournament and this table are gone for good, and games in progress are called off. Finished games stay in their players’ history.',
};
