// Generated from proto/ by `npm run wire`.
export as namespace Wire;

export type Action = 'abort' | 'draw' | 'takeback' | 'rematch' | 'other';
export type Code =
  | 'bad_request'
  | 'unauthorized'
  | 'forbidden'
  | 'not_found'
  | 'room_full'
  | 'not_playing'
  | 'not_your_turn'
  | 'illegal_move'
  | 'stale_turn'
  | 'rate_limited'
  | 'unavailable'
  | 'other';
export type Command =
  | {
      token: string;
      type: 'join';
    }
  | {
      type: 'watch';
    }
  | {
      move: string;
      turn: number;
      type: 'move';
    }
  | {
      type: 'resign';
    }
  | {
      type: 'abort';
    }
  | {
      type: 'claim';
    }
  | {
      kind: OfferKind;
      type: 'offer';
    }
  | {
      kind: OfferKind;
      type: 'accept';
    }
  | {
      kind: OfferKind;
      type: 'decline';
    }
  | {
      kind: OfferKind;
      type: 'withdraw';
    }
  | {
      type: 'ping';
    };
export type OfferKind = 'draw' | 'takeback' | 'rematch';
export type Frame =
  | {
      seat: Seat | null;
      type: 'joined';
    }
  | (State & {
      type: 'state';
    })
  | (Presence & {
      type: 'presence';
    })
  | (Problem & {
      id?: unknown;
    } & {
      type: 'error';
    })
  | {
      type: 'pong';
    }
  | {
      type: 'restarting';
    }
  | {
      type: 'other';
    };
export type Seat = 0 | 1;
export type Move = string;
export type Position = MancalaPosition | WatermelonPosition;
export type Reason =
  | 'score'
  | 'capture'
  | 'no_progress'
  | 'repetition'
  | 'resignation'
  | 'timeout'
  | 'agreement'
  | 'abandoned'
  | 'aborted'
  | 'forfeit'
  | 'adjudication'
  | 'other';
export type Status = 'waiting' | 'playing' | 'finished';
export type Step =
  | {
      count: number;
      hole: number;
      seat: Seat;
      step: 'lift';
    }
  | {
      count: number;
      hole: number;
      seat: Seat;
      step: 'relay';
    }
  | {
      holes: number[];
      seat: Seat;
      step: 'drop';
    }
  | {
      holes: number[][];
      step: 'ticks';
    }
  | {
      count: number;
      holes: number[];
      seat: Seat;
      step: 'capture';
    }
  | {
      count: number;
      seat: Seat;
      step: 'sweep';
    }
  | {
      seat: Seat;
      step: 'again';
    }
  | {
      seat: Seat;
      step: 'stop';
    }
  | {
      seat: Seat;
      step: 'pass';
    }
  | {
      burnt: number[][];
      pits: number[][];
      round: number;
      step: 'round';
      stores: number[];
    }
  | {
      point: string;
      seat: Seat;
      step: 'place';
    }
  | {
      from: string;
      seat: Seat;
      step: 'slide';
      to: string;
    }
  | {
      points: string;
      seat: Seat;
      step: 'remove';
    }
  | {
      step: 'other';
    };
export type Clock =
  | {
      increment_s?: number;
      initial_s: number;
    }
  | {
      days_per_move: number;
    };
export type GameKind = 'kalah' | 'sungka' | 'watermelon';
export type OptionSpec =
  | {
      default: number;
      max: number;
      min: number;
      name: string;
    }
  | {
      choices: string[];
      name: string;
    };
export type HttpProblem = Problem & {
  status: number;
  title: string;
  type: string;
};
export type OptionValue = number | string;

export interface Schemas {}
export interface State {
  allowance_ms?: (number | null)[] | null;
  clocks_ms: number[] | null;
  last: SeatMove[];
  legal: Move[][];
  may: Action[][];
  offers?: Offer[];
  players: (Player | null)[];
  ply: number;
  position: Position;
  rematch?: string | null;
  result: Outcome | null;
  secret?: Move | null;
  seq: number;
  series?: number[] | null;
  status: Status;
  steps: Step[];
  to_move: Seat[];
  turn: number;
}
export interface SeatMove {
  move: Move;
  seat: Seat;
}
export interface Offer {
  kind: OfferKind;
  seat: Seat;
}
export interface Player {
  id: string;
  name: string;
}
export interface MancalaPosition {
  burnt?: number[][] | null;
  in_hand?: number[] | null;
  pits: number[][];
  round?: number | null;
  stores: number[];
}
export interface WatermelonPosition {
  board: string;
  to_place: number[];
}
export interface Outcome {
  reason: Reason;
  winner: Seat | null;
}
export interface Presence {
  claim_in_ms: (number | null)[];
  connected: boolean[];
  spectators: number;
}
export interface Problem {
  code: Code;
  detail: string;
  retry_after_ms?: number | null;
}
export interface GameList {
  games: GameOffer[];
}
export interface GameOffer {
  game: GameKind;
  options: OptionSpec[];
}
export interface GameTotals {
  draws: number;
  game: GameKind;
  losses: number;
  wins: number;
}
export interface Imported {
  date: string | null;
  names: (string | null)[];
}
export interface Line {
  game: GameKind;
  moves?: SeatMove[];
  rules?: {
    [k: string]: OptionValue;
  } | null;
  start?: Start | null;
}
export interface Start {
  position: Position;
  seat: Seat;
}
export interface Match {
  clock: Clock | null;
  created_at: string;
  finished_at: string | null;
  game: GameKind;
  id: string;
  imported: Imported | null;
  moves: SeatMove[];
  players: (Player | null)[];
  public: boolean;
  result: Outcome | null;
  rules: {
    [k: string]: OptionValue;
  };
  start: Start | null;
  status: Status;
}
export interface MatchPage {
  matches: MatchSummary[];
  next: string | null;
}
export interface MatchSummary {
  finished_at: string;
  game: GameKind;
  id: string;
  imported: Imported | null;
  players: (Player | null)[];
  ply: number;
  result: Outcome;
}
export interface Naming {
  name?: string | null;
}
export interface NewRoom {
  bot?: number | null;
  clock?: Clock | null;
  game: GameKind;
  public?: boolean;
  rules?: {
    [k: string]: OptionValue;
  } | null;
  seat?: Seat | null;
  start?: Start | null;
}
export interface OpenedRoom {
  id: string;
  seat: Seat;
}
export interface QrText {
  text: string;
}
export interface Replay {
  positions: Standing[];
}
export interface Standing {
  legal: Move[][];
  ply: number;
  position: Position;
  result: Outcome | null;
  steps: Step[];
  to_move: Seat[];
}
export interface RoomPage {
  next: string | null;
  rooms: RoomSummary[];
}
export interface RoomSummary {
  clock: Clock | null;
  created_at: string;
  game: GameKind;
  id: string;
  players: (Player | null)[];
  public: boolean;
  rules: {
    [k: string]: OptionValue;
  };
  status: Status;
  to_move: Seat[];
}
export interface Session {
  player: Player;
  token: string;
}
export interface SignIn {
  code: string;
}
export interface SignInCode {
  code: string;
  expires_at: string;
}
export interface SiteInfo {
  lists_all_matches: boolean;
  public_url: string | null;
}
export interface Totals {
  games: GameTotals[];
  opponent: Player | null;
  player: Player;
}
