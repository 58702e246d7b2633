// Where everything on a mancala board lies. Pits are 100 units apart. "Along" runs from store to
// store and "across" from row to row, whichever way the board is turned.

const PIT_RADIUS = 45;
const SPINE = 17;
const LARGEST_SCALE = 1.3;
const SHAPES = { kalah: { end: 134, store: 50, widest: 74 }, sungka: { end: 186, store: 54, widest: 62 } };

/** @typedef {ReturnType<typeof layOut>} Layout */

/**
 * Turns the board whichever way gives the larger pits. The near seat's row is at the bottom, or, when
 * the board stands upright, runs down to a store at the bottom.
 * @param {'kalah' | 'sungka'} game
 * @param {number} pits
 * @param {{ width: number, height: number }} room In pixels.
 * @param {{ near: number, mirrored: boolean, picture: boolean }} options
 */
export function layOut(game, pits, room, { near, mirrored, picture }) {
  const shape = SHAPES[game];
  const length = 100 * pits + 2 * shape.end;
  const narrowest = 2 * (SPINE + 2 * PIT_RADIUS + 58);
  const scaleIn = (/** @type {number} */ along, /** @type {number} */ across) =>
    Math.min(along / length, across / narrowest, LARGEST_SCALE);
  const upright = !picture && scaleIn(room.height, room.width) > 1.15 * scaleIn(room.width, room.height);
  const [roomAlong, roomAcross] = upright ? [room.height, room.width] : [room.width, room.height];
  const fontSize = Math.max(29, 16 / scaleIn(roomAlong, roomAcross));
  const lane = picture ? 26 : 20 + fontSize * (upright ? 1.5 : 1.15);
  const spare = (roomAcross / scaleIn(roomAlong, roomAcross) / 2 - SPINE - lane) / 2;
  const pitAcross = Math.max(
    PIT_RADIUS,
    Math.min(spare, upright || fontSize > 30 ? shape.widest : game === 'kalah' ? 56 : 0, picture ? 52 : Infinity),
  );
  const half = SPINE + 2 * pitAcross + lane;
  const storeAcross = game === 'kalah' ? half - lane : 0.66 * (half - lane) + 8;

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
    const across = isStore ? 0 : side * (SPINE + pitAcross);
    return {
      seat,
      pit,
      isStore,
      ...spot(along, across),
      radii: isStore ? pair(shape.store, storeAcross) : pair(PIT_RADIUS, pitAcross),
      count: spot(along, side * (isStore ? storeAcross + fontSize * 0.3 : half - lane / 2 - 7)),
      number: spot(along - side * 36, side * (SPINE - 4)),
      hand: spot(along - (isStore ? side * 30 : 0), across * 0.3),
      target: isStore ? spot(along, 0) : spot(along, (side * half) / 2),
      targetSize: isStore ? pair(2 * shape.store, 2 * storeAcross) : pair(100, half),
    };
  });
  const [width, height] = pair(length, 2 * half);
  const scale = Math.min(room.width / width, room.height / height, LARGEST_SCALE);
  return { game, pits, upright, length, half, width, height, scale, fontSize, holes, spot };
}

/** Where a hole's `index`th seed lies, whatever else the hole holds: a sunflower's spiral, in layers. @type {(radii: number[], hole: number, index: number) => { x: number, y: number, turn: number, layer: number }} */
export function seedSpot([rx, ry], hole, index) {
  const [width, height] = [rx - 16, ry - 16];
  const perLayer = Math.round((width * height) / 105);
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
