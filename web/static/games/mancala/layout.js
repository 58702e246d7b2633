// Where everything on a mancala board lies. Pits are 100 units apart. "Along" runs from store to
// store and "across" from row to row, whichever way the board is turned.

const PIT_RADIUS = 45;
const LARGEST_SCALE = 1.3;
/** What a board needs across, with round pits and the least space for their counts. */
const NARROWEST = 350;

/** @typedef {ReturnType<typeof layOut>} Layout */

/**
 * Stands the board upright unless its space is wide. The near seat's row is at the bottom, or, when
 * the board stands upright, runs down to a store at the bottom.
 * @param {Wire.GameKind} game
 * @param {import('./look.d.ts').Look} look
 * @param {number} pits
 * @param {{ width: number, height: number }} space In pixels.
 * @param {{ near: number, mirrored: boolean, picture: boolean }} options
 */
export function layOut(game, look, pits, space, { near, mirrored, picture }) {
  const upright = !picture && space.height > 0.85 * space.width;
  const shape = upright ? look.upright : look.lying;
  const length = 100 * pits + 2 * shape.end;
  const spine = picture ? 12 : shape.spine;
  const [spaceAlong, spaceAcross] = upright ? [space.height, space.width] : [space.width, space.height];
  const roughScale = Math.min(spaceAlong / length, spaceAcross / NARROWEST, LARGEST_SCALE);
  const fontSize = Math.max(29, 16 / roughScale);
  const lane = picture ? 26 : 20 + fontSize * (upright ? 1.6 : 1.15);
  const spare = (spaceAcross / roughScale / 2 - spine - lane) / 2;
  const pitAcross = Math.max(PIT_RADIUS, Math.min(spare, shape.widest));
  const half = spine + 2 * pitAcross + lane;
  const storeAcross = look.storeAcross(half - lane, upright, fontSize);

  const spot = (/** @type {number} */ along, /** @type {number} */ across) =>
    upright ? { x: mirrored ? across : -across, y: along } : { x: mirrored ? -along : along, y: across };
  const pair = (/** @type {number} */ along, /** @type {number} */ across) =>
    upright ? [across, along] : [along, across];

  const holes = Array.from({ length: 2 * pits + 2 }, (_, hole) => {
    const seat = /** @type {Wire.Seat} */ (hole > pits ? 1 : 0);
    const pit = (hole % (pits + 1)) + 1;
    const side = seat === near ? 1 : -1;
    const isStore = pit > pits;
    const along = side * (isStore ? 50 * pits + 10 + shape.store : 100 * pit - 50 * (pits + 1));
    const across = isStore ? 0 : side * (spine + pitAcross);
    return {
      seat,
      pit,
      isStore,
      ...spot(along, across),
      radii: isStore ? pair(shape.store, storeAcross) : pair(PIT_RADIUS, pitAcross),
      count: spot(along, side * (isStore ? storeAcross + fontSize * (upright ? 0.55 : 0.25) : half - lane / 2 - 7)),
      number: spot(along, side * (spine * 0.52)),
      arrow: [-7, 0, 7].map((aside) => spot(along + side * (52 - Math.abs(aside)), side * (spine * 0.52 + aside))),
      hand: spot(along - (isStore ? side * 30 : 0), across * 0.3),
      target: isStore ? spot(along, 0) : spot(along, (side * half) / 2),
      targetSize: isStore ? pair(2 * shape.store, 2 * storeAcross) : pair(100, half),
    };
  });
  const [width, height] = pair(length, 2 * half);
  const scale = Math.min(space.width / width, space.height / height, LARGEST_SCALE);
  return { game, look, pits, upright, length, half, width, height, scale, fontSize, holes, spot };
}

/**
 * Where a hole's `index`th seed lies, whatever else the hole holds: a sunflower's spiral, in layers.
 * @type {(radii: number[], hole: number, index: number) => { x: number, y: number, turn: number, layer: number }}
 */
export function seedSpot([rx, ry], hole, index) {
  const width = rx - 17;
  const height = ry - 17;
  const perLayer = Math.max(7, Math.round((width * height) / 165));
  const reach = Math.sqrt(((index % perLayer) + 0.35) / perLayer);
  const angle = index * 2.39996 + hole * 1.7;
  const turn = (index * 97 + hole * 53) % 360;
  return {
    x: width * reach * Math.cos(angle),
    y: height * reach * Math.sin(angle),
    turn,
    layer: Math.floor(index / perLayer),
  };
}
