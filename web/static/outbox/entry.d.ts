/** The commands that can wait for a connection. */
export type Command =
  | { type: 'move'; turn: number; move: string }
  | { type: 'resign' | 'abort' }
  | { type: 'offer' | 'accept' | 'decline' | 'withdraw'; kind: Wire.OfferKind };

/** A command that the server has not confirmed, with the state in which it was given. */
export interface Entry {
  id: string;
  /** Rises within a room. */
  order: number;
  /** The id of the only player who may send it. */
  player: string;
  room: string;
  seat: Wire.Seat;
  command: Command;
  turn: number;
  ply?: number;
  /** As JSON. A database that has lost its last moves uses their turns again, so the turn alone is not enough. */
  position?: string;
  /** The player's own move that waited ahead of it. The command also holds for the position after that move. */
  after?: string;
  /** The room's `seq` when it was first sent. From then on it may have had its effect. */
  sentAt?: number;
  /** To name the game. A move that the first release stored has neither at first. */
  game?: Wire.GameKind;
  opponent?: string;
  /** Why it was refused. */
  problem?: Problem;
}

export type Problem = import('../lib/api.js').ApiError['problem'];

/** What the outbox needs of a room that is open in this tab. */
export interface OpenRoom {
  match: Wire.Match;
  state: Wire.State | undefined;
  seat: Wire.Seat | null;
  isLive: boolean;
  socket: import('../lib/socket.js').Socket;
  changed: (moved: boolean) => void;
}
