// How the ticked columns make names. A block is the columns of one name, in order.

export const MOST_PARTS = 3;

/**
 * @typedef {object} Arrangement
 * @property {number[]} columns From left to right.
 * @property {number} parts How many of them make one name.
 * @property {boolean} isSwapped Whether the first column of each name goes last.
 */

/** @type {(blocks: number[][]) => Arrangement} */
export function arrangementOf(blocks) {
  const [first = []] = blocks;
  return {
    columns: blocks.flat().sort((left, right) => left - right),
    parts: first.length || 1,
    isSwapped: first[0] > Math.min(...first),
  };
}

/** @type {(arrangement: Arrangement) => number[][]} */
export function blocksOf({ columns, parts, isSwapped }) {
  const count = Math.ceil(columns.length / parts);
  const blocks = Array.from({ length: count }, (_, at) => columns.slice(at * parts, (at + 1) * parts));
  return isSwapped ? blocks.map(([first, ...rest]) => [...rest, first]) : blocks;
}

/**
 * A column that is ticked beside a lone name joins it. Any other begins a further block.
 * @type {(before: Arrangement, column: number, isTicked: boolean) => Arrangement}
 */
export function withColumn(before, column, isTicked) {
  const others = before.columns.filter((other) => other !== column);
  const columns = (isTicked ? [...others, column] : others).sort((left, right) => left - right);
  const isBeside = others.some((other) => Math.abs(other - column) === 1);
  const joins = isTicked && isBeside && others.length === before.parts && columns.length <= MOST_PARTS;
  const parts = joins ? columns.length : Math.min(before.parts, columns.length) || 1;
  return { columns, parts, isSwapped: before.isSwapped && parts > 1 };
}
