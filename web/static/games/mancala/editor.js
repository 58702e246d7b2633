import { t } from '../../lib/i18n.js';

/**
 * What each tool makes of a hole's count.
 * @type {Record<string, (count: number) => number>}
 */
const TOOLS = {
  '+1': (count) => count + 1,
  '+5': (count) => count + 5,
  '−1': (count) => Math.max(0, count - 1),
  0: () => 0,
};

/** @type {import('../types.d.ts').Editor<Wire.MancalaPosition>} */
export const editor = {
  boardRules: ['pits', 'seeds'],
  tools: (_, { say }) => [
    ['+1', '+1'],
    ['+5', '+5'],
    ['−1', '−1'],
    ['0', say('editor.empty')],
  ],
  // Holes are numbered as in steps: each seat's pits, and then its store.
  apply({ pits, stores }, hole, tool) {
    const holesPerSeat = pits[0].length + 1;
    const seat = Math.floor(hole / holesPerSeat);
    const pit = hole % holesPerSeat;
    if (pit < pits[seat].length) pits[seat][pit] = TOOLS[tool](pits[seat][pit]);
    else stores[seat] = TOOLS[tool](stores[seat]);
  },
  copy: ({ pits, stores }) => ({ pits: pits.map((row) => [...row]), stores: [...stores] }),
  losses({ position: { in_hand, round, burnt }, racing, ply }, { swap }) {
    const count = (in_hand ?? []).reduce((sum, shells) => sum + shells, 0);
    return [
      racing && t('editor.loses.race'),
      count > 0 && t('editor.loses.hand', { count }),
      round && round > 1 && t('editor.loses.round', { round }),
      burnt?.some((pits) => pits.length) && t('editor.loses.burnt'),
      swap === 'on' && ply > 0 && t('editor.loses.swap'),
    ].filter((sentence) => typeof sentence === 'string');
  },
  empty: ({ pits }) => ({ pits: pits.map((row) => row.map(() => 0)), stores: [0, 0] }),
};
