// What the client needs from a game. Nothing outside games/ knows more about one than this.
import type { Language, Text } from '../lib/i18n.js';
import type { Choice } from '../ui/controls.js';
import type { Tempo } from './tempo.js';

export type Rules = Record<string, Wire.OptionValue>;

/** One game. Its folder's game.js exports this as `game`. The rules themselves are the server's. */
export interface Game<Position = Wire.Position> {
  strings: Record<Language, Strings>;
  /** Pages give a wide board and a square one different room. */
  shape: 'wide' | 'square';
  /** A wide board's width over its height in a lesson, if not the usual 2.05. */
  lessonAspectRatio?: number;
  /** Its card on the home page: the position shown, and the CSS colour behind it in each theme. */
  picture: { position: Position; light: string; dark: string };
  /** The rules that only say how the game starts. They go unsaid when it starts from a set position. */
  startRules: string[];
  /** Values of rules that go without saying. */
  unsaidRules?: Rules;
  /** Whether a move can take long enough to watch that the table offers to skip it. */
  hasLongMoves: boolean;
  /** Whether analysis marks every move on the board, or only the best few. */
  marksEveryMove: boolean;
  /** For a game that Kalah Game Protocol agents play: the rules to suggest, and those that they need. */
  agents?: { suggested: Rules; required: Rules };
  /** For a game that has fair starts: the rules that they need. Each must be its option's default. */
  fairStartRules?: Rules;

  /** What each seat's name plate counts. */
  scores(position: Position): number[];
  /** How long a step's animation lasts. */
  beats(step: Wire.Step): number;
  /** What some moves did, as sentences: the moves first, then what came of them. */
  narrate(moves: Wire.SeatMove[], steps: Wire.Step[], narrator: Narrator): string[];

  /** Whose turn it is, where "your turn" doesn't say enough. `legal` is what this viewer may choose for the seat. */
  turnText?(position: Position, seat: Wire.Seat, narrator: Narrator, legal: Wire.Move[]): string | undefined;
  /** A few words under a seat's name. */
  seatNote?(position: Position, seat: number, narrator: Narrator): string | undefined;
  /** How far a game of several rounds has come. */
  progress?(position: Position, rules: Rules, narrator: Narrator): string | undefined;
  /** How many moves these steps play out, if that can be more than one. */
  movesIn?(steps: Wire.Step[]): number;
  /** Whether both seats make their first move at once. */
  startsWithRace?(rules: Rules): boolean;

  // These are fetched only by the pages that show them.
  board(): Promise<BoardModule>;
  editor(): Promise<{ editor: Editor<Position> }>;
  lessons(): Promise<{ introduction: Record<Language, string>; lessons: Lesson[] }>;
}

/**
 * A game's strings in one language. Pages find them under the game's name, as in `kalah.about`.
 * Each rule needs `rule.NAME`, and `rule.NAME.n` for a number or `rule.NAME.CHOICE` for each choice, which may
 * have a `.hint`. A `reason.REASON` replaces the table's own words for that result. A move that is a word needs
 * `move.WORD`.
 */
export interface Strings {
  /** One line, for the home page. */
  about: string;
  /** The board's label for a screen reader, which says how to play it by keyboard. */
  'board.keys': string;
  [key: string]: Text;
}

/** The same keys as the English strings, where only a count's forms may differ. */
export type Translation<English> = { [Key in keyof English]: English[Key] extends string ? string : Text };

/** Makes sentences from a game's own strings, or else from the table's, such as `told.pass`. */
export interface Narrator {
  say(key: string, values?: Record<string, string | number>): string;
  /** Fills in the seat's `{name}`, or takes `KEY.you` if the seat is the reader's. */
  about(key: string, seat: number, values?: Record<string, string | number>): string;
}

export interface BoardModule {
  /** Paths under web/static. */
  styles: string[];
  createBoard(kind: Wire.GameKind, options: BoardOptions): Board;
}

export interface BoardOptions {
  onMove?: (move: Wire.SeatMove) => void;
  /** Draw it as decoration, with no controls or labels. */
  picture?: boolean;
  signal: AbortSignal;
}

/** A board draws what it is told, and knows no rules. */
export interface Board {
  /** It fills its parent, which must be positioned and have a height. */
  element: HTMLElement;
  show(view: View): void;
  /** Animates from the view shown. */
  play(steps: Wire.Step[], tempo: Tempo): Promise<void>;
}

export interface View<Position = Wire.Position> {
  position: Position;
  /** The seat at the viewer's end. */
  near?: Wire.Seat;
  /** By seat, for screen readers. */
  names?: string[];
  /** By seat, what this viewer may choose now. */
  legal?: Wire.Move[][];
  /** The moves that led here. */
  last?: Wire.SeatMove[];
  /** A move that is sent or secret, and not played yet. */
  chosen?: Wire.SeatMove | null;
  marks?: Mark[];
  /** Makes every hole or point a control. The game's editor knows how they are numbered. */
  edit?: (place: number) => void;
}

/** A remark on a move, drawn on the board. */
export interface Mark extends Wire.SeatMove {
  text: string;
  tone: string;
}

export interface Editor<Position = Wire.Position> {
  /** Changing one of these rules goes back to the usual start. */
  boardRules: string[];
  /** What a press on the board can do. The first is chosen at the outset. */
  tools(names: string[], narrator: Narrator): Choice[];
  /** Changes the position by a press on a place. */
  apply(position: Position, place: number, tool: string): void;
  /** A copy with only what a start may hold. */
  copy(position: Position): Position;
  /** What a start made from this point of a game would lose, as sentences. They may use analysis/strings. */
  losses(standing: Omit<Wire.Standing, 'position'> & { position: Position }, rules: Rules): string[];
  /** The same board with nothing on it. */
  empty(position: Position): Position;
  /** Controls for what the board doesn't show. They change the position, and then call `changed`. */
  fields?(position: Position, names: string[], narrator: Narrator, changed: () => void): HTMLElement[];
}

/** A rule to try, with its text in each language. */
export interface Lesson extends Record<Language, { title: string; text: string; task: string }> {
  /** The server remembers a finished lesson by this, so it never changes. Up to 32 of a-z, 0-9 and `_`. */
  id: string;
  /** A position with seat 0 to move. */
  line: Omit<Wire.Line, 'game'>;
  /** The step that shows the rule at work. With none, any move will do. */
  goal?: Wire.Step['step'];
}
