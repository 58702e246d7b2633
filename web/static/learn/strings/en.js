export default {
  'learn.title': 'How to play {game}',
  'learn.play': 'Play {game}',
  'learn.try': 'Try it:',
  'learn.done': 'That’s it.',
  'learn.missed': 'Not that one. Try again.',
  'learn.kalah':
    'Each player has a row of pits and a store. Whoever ends with more seeds in their store wins. Here you are Red, and the near row is yours.',
  'learn.kalah.sow': 'Sow',
  'learn.kalah.sow.text':
    'Lift all the seeds from one of your pits, and drop one in each hole that follows, anticlockwise. You drop one in your own store, but skip your opponent’s.',
  'learn.kalah.sow.try': 'press any of your pits.',
  'learn.kalah.again': 'Go again',
  'learn.kalah.again.text':
    'If your last seed falls in your store, you move again. A good player strings several such moves together.',
  'learn.kalah.again.try': 'find the pit that ends in your store.',
  'learn.kalah.capture': 'Capture',
  'learn.kalah.capture.text':
    'If your last seed falls in an empty pit of your own row, it goes to your store with all the seeds that face it. Some play that nothing is taken when the facing pit is empty: you can choose either rule.',
  'learn.kalah.capture.try': 'capture the six seeds.',
  'learn.kalah.end': 'The end',
  'learn.kalah.end.text':
    'The game ends as soon as either row is empty. Seeds that are left go to the owner of their row, and the larger store wins.',
  'learn.kalah.end.try': 'sow your last seed, and win.',
  'learn.sungka':
    'The Philippine mancala is played with shells on a boat-shaped board, the sungkaan. Whoever ends with more shells in their store wins. Here you are Red, and the near row is yours.',
  'learn.sungka.sow': 'Sow',
  'learn.sungka.sow.text':
    'Lift the shells from one of your pits and drop one in each hole that follows, skipping your opponent’s store. Your turn ends when the last falls in an empty pit. If you are used to sowing clockwise, mirror the board in Settings.',
  'learn.sungka.sow.try': 'press one of your pits.',
  'learn.sungka.relay': 'Relay',
  'learn.sungka.relay.text':
    'If the last shell falls in a pit that holds others, on either side, lift them all and sow on. One move can go round the board many times.',
  'learn.sungka.relay.try': 'start a relay.',
  'learn.sungka.again': 'Go again',
  'learn.sungka.again.text': 'If the last shell falls in your store, choose another pit.',
  'learn.sungka.again.try': 'end in your store.',
  'learn.sungka.capture': 'Capture',
  'learn.sungka.capture.text':
    'If you end in an empty pit of your own row, and the facing pit holds shells, they all go to your store with your own.',
  'learn.sungka.capture.try': 'capture the seven shells.',
  'learn.sungka.race': 'The race',
  'learn.sungka.race.text':
    'Both players start at once. Each chooses a pit in secret, then both hands sow at the same pace. Once both have stopped, you take turns, starting with whoever kept going longer.',
  'learn.sungka.race.try': 'Green has chosen. Choose yours.',
  'learn.sungka.rounds': 'Rounds and burnt pits',
  'learn.sungka.rounds.text':
    'A player with an empty row is passed over, and the round ends when both rows are empty. If you play more rounds, each refills their row from their store. A pit that can’t be filled is burnt, and is skipped for that round.',
  'learn.sungka.rounds.try': 'end the round, and see Green’s pits burn.',
  'learn.watermelon':
    'A Chinese game of surrounding, on a board like a sliced melon. Each player has six pieces. Here yours are the red slices.',
  'learn.watermelon.place': 'Place',
  'learn.watermelon.place.text':
    'Take turns to put a piece on any empty point, until all twelve are down. Nothing is captured yet. You can also skip this, and play from a fixed start.',
  'learn.watermelon.place.try': 'press any point.',
  'learn.watermelon.step': 'Step',
  'learn.watermelon.step.text': 'A move takes one piece along a line to the next point, which must be empty.',
  'learn.watermelon.step.try': 'press a piece and then a point, or drag it.',
  'learn.watermelon.capture': 'Surround',
  'learn.watermelon.capture.text':
    'When your step leaves an opposing piece with no empty point beside it, that piece is captured.',
  'learn.watermelon.capture.try': 'shut in the piece on a.',
  'learn.watermelon.group': 'Groups',
  'learn.watermelon.group.text':
    'Pieces that are joined by lines live or fall together. A group is safe while any of its pieces has an empty neighbour.',
  'learn.watermelon.group.try': 'capture two pieces with one step.',
  'learn.watermelon.end': 'The end',
  'learn.watermelon.end.text':
    'A player left with two pieces loses. It is a draw if a position stands three times, or after 100 steps with no capture (30 when both have three pieces).',
  'learn.watermelon.end.try': 'win in one step.',
};
