/** A board's measures when it lies or stands. Pits are 100 units apart. */
export interface Sizes {
  /** The length past the last pit. */
  end: number;
  /** The store's radius along the board. */
  store: number;
  /** The most that a pit's radius across grows to. */
  widest: number;
  /** Half of the strip between the rows, where the pits' numbers are. */
  spine: number;
}

/** The body of a board that lies flat, centred on 0,0. `half` is half of its width across. */
export interface Body {
  length: number;
  half: number;
  pits: number;
}

/** How one mancala's board looks. */
export interface Look {
  lying: Sizes;
  upright: Sizes;
  /** Whether the reader's "clockwise" setting mirrors it. */
  canMirror?: boolean;
  /** `face` and `pit` are the stops of gradients. */
  wood: { face: string[]; edge: string; grain: string; pit: string[] };
  /** The properties that board.css reads. Without the last two, a row's arrows have its seat's colour. */
  colours: { '--engraved': string; '--legal': string; '--arrow-0'?: string; '--arrow-1'?: string };
  /** The shapes of each variety of seed, about 30 units long. */
  seeds(): SVGElement[][];
  /** The store's radius across, given half of what the two rows span. */
  storeAcross(rows: number, upright: boolean, fontSize: number): number;
  /** The radii of a hole's corners, given the hole's own. */
  corners(x: number, y: number): { rx: number; ry?: number };
  /** The body's edge as an SVG path, `inset` units in. */
  outline(body: Body, inset: number): string;
  /** How far a line of grain reaches along the board, for `edge` from 0 at the middle to 1 at the side. */
  grainReach(body: Body, edge: number): number;
  ornaments?(body: Body): SVGElement[];
}
