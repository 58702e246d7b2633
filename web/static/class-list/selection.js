// A class list as the server read it, with the teacher's own ticks and corrections on top.
import { ApiError, api } from '../lib/api.js';

/** As the server has it. Checking here spares a phone a long upload. */
const LARGEST_FILE_MIB = 1;

/** @typedef {{ columns?: string, encoding?: string, sheet?: string }} Choices */
/** @typedef {Wire.ListEntry} Entry */

/** @type {(file: Blob, query: Choices) => Promise<Wire.ClassList>} */
async function read(file, query) {
  try {
    return await api('POST', '/class-lists', { body: file, query, repeatable: true });
  } catch (error) {
    // Where the guess finds nobody, the teacher still needs the grid.
    const foundNobody = error instanceof ApiError && error.problem.cause === 'list_no_names';
    if (!foundNobody || query.columns) throw error;
    return read(file, { ...query, columns: '1' });
  }
}

/**
 * The same for "CRUZ, Ana" and "Ana Cruz".
 * @param {string} name
 */
function wordsOf(name) {
  const words = name.normalize('NFKC').toLowerCase();
  return words
    .split(/[\s,.]+/)
    .filter(Boolean)
    .sort()
    .join('');
}

/** @param {{ line: number, column: number }} cell */
export const placeOf = ({ line, column }) => `${line}:${column}`;

export class Selection {
  /** The teacher's ticks, by place. They outlast a change of columns or encoding. @type {Map<string, boolean>} */
  ticks = new Map();
  /** By place and the name that was read there. @type {Map<string, string>} */
  corrections = new Map();
  /** The entries that are pupils of the class already. @type {Set<Entry>} */
  known = new Set();
  /** @type {Choices} */
  choices = {};
  reads = 0;

  /** @type {(list: Blob, knownNames: string[]) => Promise<Selection>} */
  static async of(list, knownNames) {
    if (list.size > LARGEST_FILE_MIB << 20) {
      throw new ApiError({ code: 'bad_request', cause: 'list_file_size', values: { most: `${LARGEST_FILE_MIB}` } });
    }
    // A copy, since a browser refuses to read a file again once it has changed on disk.
    const file = new Blob([await list.arrayBuffer()]);
    return new Selection(file, list instanceof File, knownNames, await read(file, {}));
  }

  /**
   * @param {Blob} file
   * @param {boolean} isFile Pasted text has no encoding to choose.
   * @param {string[]} knownNames
   * @param {Wire.ClassList} list
   */
  constructor(file, isFile, knownNames, list) {
    this.file = file;
    this.isFile = isFile;
    this.knownNames = knownNames;
    this.list = list;
    this.findKnown();
  }

  /** Each known pupil stands for one entry, so a new namesake stays ticked. */
  findKnown() {
    /** @type {Map<string, number>} */
    const left = new Map();
    for (const name of this.knownNames.map(wordsOf)) left.set(name, (left.get(name) ?? 0) + 1);
    this.known.clear();
    for (const entry of this.list.grid.entries) {
      const name = wordsOf(entry.name);
      const count = left.get(name);
      if (!count) continue;
      left.set(name, count - 1);
      this.known.add(entry);
    }
  }

  /**
   * Reads the file again with these choices changed. Of several calls at once, only the last has any effect.
   * @param {Choices} changed
   */
  async choose(changed) {
    const choices = { ...this.choices, ...changed };
    const turn = ++this.reads;
    const list = await read(this.file, choices);
    if (turn !== this.reads) return;
    if (list.sheet !== this.list.sheet) this.ticks.clear();
    this.choices = choices;
    this.list = list;
    this.findKnown();
  }

  /**
   * Takes these columns for the names.
   * @param {number[][]} blocks
   */
  async chooseBlocks(blocks) {
    if (blocks.length) return this.choose({ columns: blocks.map((block) => block.join(',')).join(';') });
    this.reads++;
    this.list = { ...this.list, doubts: [], grid: { ...this.list.grid, blocks, entries: [], doubted: [] } };
    this.findKnown();
  }

  /** @param {Entry} entry */
  isTicked(entry) {
    return this.ticks.get(placeOf(entry)) ?? (entry.ticked && !this.known.has(entry));
  }

  /** @type {(entry: Entry, isTicked: boolean) => void} */
  tick(entry, isTicked) {
    this.ticks.set(placeOf(entry), isTicked);
  }

  /** @param {Entry} entry */
  nameOf(entry) {
    return this.corrections.get(`${placeOf(entry)}:${entry.name}`) ?? entry.name;
  }

  /** @type {(entry: Entry, name: string) => void} */
  correct(entry, name) {
    this.corrections.set(`${placeOf(entry)}:${entry.name}`, name);
  }

  get ticked() {
    return this.list.grid.entries.filter((entry) => this.isTicked(entry));
  }
}
