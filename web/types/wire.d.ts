// Generated from proto/ by `npm run wire`.
export as namespace Wire;

export type OfferKind = 'draw' | 'takeback' | 'rematch';
export type Account = 'person' | 'bot';
export type Action = 'abort' | 'draw' | 'takeback' | 'rematch';
export type AdviceKind = 'better_move' | 'play_on' | 'nothing_better';
export type Move = string;
export type Seat = 0 | 1;
export type AgentGroup = 'ladder' | 'connected';
export type Clock = LiveClock | CorrespondenceClock;
export type Format = 'round_robin' | 'swiss' | 'knockout' | 'arena';
export type GameKind = 'kalah' | 'sungka' | 'watermelon';
export type TournamentStatus = 'open' | 'running' | 'finished';
export type Verdict = 'loss' | 'draw' | 'win';
export type StaffRole = 'organiser' | 'moderator' | 'administrator';
export type AuditAction =
  | 'set_role'
  | 'add_account'
  | 'rename_player'
  | 'unlock_name'
  | 'ban_player'
  | 'unban_player'
  | 'delete_player'
  | 'reset_password'
  | 'take_down_tournament'
  | 'take_down_game'
  | 'take_down_chat_line'
  | 'close_report'
  | 'change_settings'
  | 'make_invitation'
  | 'revoke_invitation'
  | 'take_backup'
  | 'download_backup'
  | 'restore_backup';
export type Gain = 'outcome' | 'chances' | 'reply' | 'seeds' | 'longer_defence' | 'quicker_capture';
export type BlockLevel = 'mute' | 'block';
export type BoardEmbedFrame = EmbeddedBoard & {
  type: 'board';
};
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
  | 'adjudication';
export type Step =
  | LiftStep
  | RelayStep
  | DropStep
  | TicksStep
  | CaptureStep
  | SweepStep
  | AgainStep
  | StopStep
  | PassStep
  | RoundStep
  | PlaceStep
  | SlideStep
  | RemoveStep
  | SwapStep;
export type Challenge = Wish & {
  bot: number | null;
  created_at: string;
  fixture?: ReservedSeat | null;
  from: Player;
  id: string;
  room: string | null;
  status: ChallengeStatus;
  to: Player | null;
};
export type Wish = Setup & {
  clock: Clock | null;
  fair_start?: boolean;
  public?: boolean;
  rated: boolean;
  seat: Seat | null;
};
export type OptionValue = number | string;
export type ChallengeStatus = 'open' | 'accepted' | 'declined' | 'cancelled' | 'expired';
export type ChatFrame = ChatLine & {
  type: 'chat';
};
export type Circle = 'players' | 'spectators' | 'everyone';
export type ChatMode = 'on' | 'phrases' | 'off';
export type Class = ClassSettings & {
  pupils: ClassPupil[];
  removed: ClassPupil[];
  teachers: Player[];
  tournaments: TournamentSummary[];
};
export type ClassChat = 'phrases' | 'free' | 'off';
export type PupilStatus = 'pupil' | 'account' | 'deleted' | 'banned';
export type ClassGame = RoomSummary & {
  friendly: boolean;
  tournament: string | null;
};
export type Status = 'waiting' | 'playing' | 'finished';
export type Doubt = 'columns' | 'one_line' | 'encoding' | 'same_name' | 'left_out' | 'odd_row' | 'other_sheets';
export type Skip = 'title' | 'header' | 'no_name' | 'too_long';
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
  | 'name_taken'
  | 'rate_limited'
  | 'unavailable';
export type Command =
  | JoinCommand
  | WatchCommand
  | MoveCommand
  | ResignCommand
  | AbortCommand
  | ClaimCommand
  | OfferCommand
  | AcceptCommand
  | DeclineCommand
  | WithdrawCommand
  | PingCommand
  | GiveTimeCommand;
export type ShownPairing = TournamentPairing & {
  room: string | null;
};
export type ReportReason = 'offensive' | 'harassment' | 'spam' | 'cheating' | 'other';
export type DatabaseKind = 'sqlite' | 'postgres';
export type DefeatCause = 'move' | 'seat' | 'race' | 'off_board' | 'unclear';
export type EmbedCommand = PingEmbedCommand;
export type EmbedFrame = WaitingEmbedFrame | BoardEmbedFrame | NamesEmbedFrame | PongEmbedFrame | ErrorEmbedFrame;
export type ErrorEmbedFrame = Problem & {
  type: 'error';
};
export type OfferEnd = 'declined' | 'withdrawn';
export type Entered = OneEntered | PupilsEntered;
export type EntrantKind = 'person' | 'pupil' | 'bot' | 'agent';
export type ErrorFollowerFrame = Problem & {
  type: 'error';
};
export type ErrorFrame = Problem & {
  id?: unknown;
} & {
  type: 'error';
};
export type ErrorNotice = Problem & {
  type: 'error';
};
export type ErrorSharedFrame = Problem & {
  part?: number | null;
} & {
  type: 'error';
};
export type FixtureStatus = 'waiting' | 'playing' | 'finished' | 'declined' | 'cancelled' | 'expired';
export type FollowerCommand = FollowFollowerCommand | PingFollowerCommand;
export type FollowerFrame =
  ViewFollowerFrame | PatchFollowerFrame | ErrorFollowerFrame | PongFollowerFrame | RestartingFollowerFrame;
export type TournamentView = CommonView & PersonalView;
export type Frame =
  | JoinedFrame
  | StateFrame
  | PresenceFrame
  | ChatFrame
  | ErrorFrame
  | PongFrame
  | RestartingFrame
  | PlayersFrame
  | ChatChangedFrame;
export type StateFrame = State & {
  type: 'state';
};
export type PresenceFrame = Presence & {
  type: 'presence';
};
export type OptionSpec = RangeOption | ChoiceOption;
export type HttpProblem = Problem & {
  status: number;
  title: string;
  type: string;
};
export type InboxRoom = RoomSummary & {
  offers: OfferKind[];
  seat: Seat;
  time_left_ms: number | null;
  tournament: string | null;
  turn: number;
  unread: number;
};
export type InvitationStatus = 'open' | 'expired' | 'used_up' | 'revoked';
export type IssuedToken = ScopedToken & {
  token: string;
};
export type Scope = 'read' | 'play' | 'organise';
export type Judgement = 'best' | 'good' | 'inaccuracy' | 'mistake' | 'blunder';
export type Leader = GameRating & {
  player: Player;
  rank: number;
};
export type LobbyChangesNotice = LobbyChanges & {
  type: 'lobby_changes';
};
export type LobbyNotice = LobbyView & {
  type: 'lobby';
};
export type MadeInvitation = Invitation & {
  secret: string;
};
export type ServerChoice = 'late' | 'forced';
export type Me = Player & {
  class_only?: boolean;
  pupil?: boolean;
  role?: StaffRole | null;
  scope?: Scope | null;
};
export type ReportKind = 'line' | 'name' | 'game' | 'tournament';
export type Seeding = 'random' | 'rating';
export type Notice =
  | ChallengeNotice
  | GameStartedNotice
  | YourTurnNotice
  | GameEndedNotice
  | SyncedNotice
  | LobbyNotice
  | ErrorNotice
  | PongNotice
  | RestartingNotice
  | PlayerNotice
  | InboxRoomNotice
  | InboxRoomGoneNotice
  | LobbyChangesNotice;
export type Organisers = 'anyone' | 'accounts' | 'appointed';
export type PlayerDetails = ManagedPlayer & {
  classes: number;
  games: number;
  may_change: boolean;
  owner: Player | null;
};
export type PupilProgress = ProgressTotals &
  PracticeTotals & {
    label: string;
    player: Player;
  };
export type PupilGame = MatchSummary & {
  played_ms: number;
};
export type PushKind =
  'turn' | 'reminder' | 'start' | 'end' | 'draw_offer' | 'takeback_offer' | 'rematch_offer' | 'challenge';
export type PuzzleRecord = PuzzleRating & {
  attempt: PuzzleAttempt | null;
  best_streak: number;
  daily: PuzzleAttempt | null;
  streak: number;
};
export type ReportOutcome = 'taken_down' | 'dismissed';
export type WarningCode =
  | 'failed_commits'
  | 'damaged_rooms'
  | 'rewound_rooms'
  | 'low_disk'
  | 'nats_down'
  | 'load_shedding'
  | 'failed_pushes'
  | 'untrusted_proxy'
  | 'low_open_file_limit'
  | 'failed_table_builds';
export type SharedCommand = OpenSharedCommand | CloseSharedCommand | PingSharedCommand;
export type SharedFrame = ClosedSharedFrame | ErrorSharedFrame | PongSharedFrame | RestartingSharedFrame;
export type StreamCommand = ListenStreamCommand | WatchLobbyStreamCommand | PingStreamCommand | SkipMovesStreamCommand;
export type TieBreak = 'head_to_head' | 'buchholz' | 'sonneborn_berger' | 'wins';
export type Tournament = TournamentSummary & {
  between_rounds: boolean;
  break_s: number;
  chat: boolean;
  classes: EnteredClass[];
  closed: boolean;
  co_organisers: string[];
  ending: boolean;
  ends_in_ms: number | null;
  fair_start: boolean;
  games: TournamentGame[];
  games_per_pairing: number;
  later_boards: BoardSize[];
  manual_rounds: boolean;
  minutes: number | null;
  next_round_in_ms: number | null;
  pairings: TournamentPairing[];
  public: boolean;
  rated: boolean;
  round: number;
  rounds: number;
  rounds_asked: number | null;
  rules: Rules;
  seeding: Seeding;
  show_up_s: number;
  standings: Placing[];
  start: Start | null;
  starts_in_ms: number | null;
  takes_entries: boolean;
  tie_breaks: TieBreak[];
  version: number;
};

export interface Schemas {}
export interface AbortCommand {
  id?: number | string;
  type: 'abort';
}
export interface About {
  contact: string;
  name: string;
  rules: string;
}
export interface AcceptCommand {
  id?: number | string;
  kind: OfferKind;
  type: 'accept';
}
export interface Advice {
  kind: AdviceKind;
  move: Move | null;
  ply: number;
  proved: boolean;
}
export interface AgainStep {
  seat: Seat;
  step: 'again';
}
export interface Agent {
  authors: string;
  connected: boolean;
  description: string;
  games: number;
  player: Player;
  provisional: boolean;
  rank: number;
  rating: number;
  room: string | null;
}
export interface Player {
  account?: Account | null;
  id: string;
  name: string;
}
export interface AgentChoice {
  all?: AgentGroup | null;
  players?: string[] | null;
}
export interface AgentConsent {
  auth_token: string;
  organiser: string;
}
export interface AgentEntries {
  agent: Player;
  entries: AgentEntry[];
  refused_organisers: Player[];
}
export interface AgentEntry {
  tournament: TournamentSummary;
  withdrawn: boolean;
}
export interface TournamentSummary {
  clock: Clock | null;
  created_at: string;
  format: Format;
  game: GameKind;
  id: string;
  name: string;
  organiser: Player;
  series?: SeriesPart | null;
  starts_at: string | null;
  status: TournamentStatus;
}
export interface LiveClock {
  increment_s?: number;
  initial_s: number;
}
export interface CorrespondenceClock {
  days_per_move: number;
}
export interface SeriesPart {
  id: string;
  size: BoardSize;
}
export interface BoardSize {
  pits: number;
  seeds: number;
}
export interface AgentSecret {
  auth_token: string;
}
export interface AgentWithdrawal {
  auth_token: string;
  tournament: string;
}
export interface Analysis {
  moves: ValuedMove[];
  tables_coming?: TableBuild | null;
  value: Valuation;
}
export interface ValuedMove {
  best: boolean;
  move: Move;
  seat: Seat;
  value: Valuation;
}
export interface Valuation {
  exact: boolean;
  margin: number | null;
  outcome: Verdict | null;
  score: number;
  to_capture: number | null;
}
export interface TableBuild {
  percent: number;
}
export interface Appointment {
  password?: string | null;
  role: StaffRole;
}
export interface AuditEntry {
  action: AuditAction;
  actor: Player | null;
  at: string;
  details: {
    [k: string]: unknown;
  };
  id: string;
  player: Player | null;
  subject: string | null;
}
export interface AuditLog {
  entries: AuditEntry[];
  next: string | null;
}
export interface Backup {
  bytes: number;
  name: string;
  taken_at: string;
}
export interface BackupFailure {
  at: string;
  detail: string;
}
export interface BackupStatus {
  backups: Backup[];
  every_s: number;
  failure: BackupFailure | null;
  kept: number;
  running: boolean;
  scheduled: boolean;
}
export interface BetterMove {
  as_good: EqualMove[];
  gain: Gain;
  move: Move;
  proved: boolean;
  value: Valuation;
}
export interface EqualMove {
  move: Move;
  proved: boolean;
}
export interface Block {
  level: BlockLevel;
  player: Player;
}
export interface BlockList {
  blocks: Block[];
}
export interface EmbeddedBoard {
  allowance_ms: (number | null)[] | null;
  clocks_ms: number[] | null;
  game: GameKind;
  last: SeatMove[];
  names: (string | null)[];
  ply: number;
  position: Position;
  result: Outcome | null;
  steps: Step[];
  to_move: Seat[];
  turn: number;
}
export interface SeatMove {
  move: Move;
  seat: Seat;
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
export interface LiftStep {
  count: number;
  hole: number;
  seat: Seat;
  step: 'lift';
}
export interface RelayStep {
  count: number;
  hole: number;
  seat: Seat;
  step: 'relay';
}
export interface DropStep {
  holes: number[];
  seat: Seat;
  step: 'drop';
}
export interface TicksStep {
  holes: number[][];
  step: 'ticks';
}
export interface CaptureStep {
  count: number;
  holes: number[];
  seat: Seat;
  step: 'capture';
}
export interface SweepStep {
  count: number;
  seat: Seat;
  step: 'sweep';
}
export interface StopStep {
  seat: Seat;
  step: 'stop';
}
export interface PassStep {
  seat: Seat;
  step: 'pass';
}
export interface RoundStep {
  burnt: number[][];
  pits: number[][];
  round: number;
  step: 'round';
  stores: number[];
}
export interface PlaceStep {
  point: string;
  seat: Seat;
  step: 'place';
}
export interface SlideStep {
  from: string;
  seat: Seat;
  step: 'slide';
  to: string;
}
export interface RemoveStep {
  points: string;
  seat: Seat;
  step: 'remove';
}
export interface SwapStep {
  seat: Seat;
  step: 'swap';
}
export interface BoardSpan {
  count: number;
  from: number;
  round?: number | null;
}
export interface BotList {
  bots: OwnedBot[];
}
export interface OwnedBot {
  has_token: boolean;
  player: Player;
}
export interface BrowserSessions {
  current: string | null;
  role?: StaffRole | null;
  sessions: Session[];
  was_signed_out: boolean;
}
export interface Session {
  device_key?: string | null;
  player: Player;
  token: string;
}
export interface BrowserTokens {
  current?: string | null;
  signed_out?: string[];
  tokens?: string[];
}
export interface Card {
  code: string;
  player: Player;
}
export interface Cards {
  cards: Card[];
  expires_at: string;
}
export interface CertificateStatus {
  domain: string;
  expires_at: string | null;
  problem: string | null;
}
export interface Setup {
  game: GameKind;
  rules?: Rules;
  start?: Start | null;
}
export interface Rules {
  [k: string]: OptionValue;
}
export interface Start {
  position: Position;
  seat: Seat;
}
export interface ReservedSeat {
  opponent: Player | null;
  room: string;
  seat: Seat;
}
export interface ChallengeList {
  challenges: Challenge[];
}
export interface ChallengeNotice {
  challenge: Challenge;
  type: 'challenge';
}
export interface ChatChangedFrame {
  type: 'chat_changed';
}
export interface ChatLine {
  circle: Circle;
  created_at: string;
  from: Player;
  id: string;
  phrase: string | null;
  text: string;
}
export interface CheckedCodes {
  good: boolean[];
}
export interface ChoiceOption {
  choices: string[];
  name: string;
}
export interface ClaimCommand {
  id?: number | string;
  type: 'claim';
}
export interface ClassSettings {
  archived: boolean;
  chat: ClassChat;
  id: string;
  name: string;
  open_play: boolean;
}
export interface ClassPupil {
  label: string;
  name: string;
  player: Player;
  signed_in: boolean;
  status: PupilStatus;
}
export interface ClassChange {
  archived?: boolean | null;
  chat?: ClassChat | null;
  name?: string | null;
  open_play?: boolean | null;
}
export interface RoomSummary {
  clock: Clock | null;
  created_at: string;
  fair_start?: boolean;
  fixture?: boolean;
  game: GameKind;
  id: string;
  players: (Player | null)[];
  public: boolean;
  rated: boolean;
  rules: Rules;
  status: Status;
  to_move: Seat[];
}
export interface ClassGames {
  games: ClassGame[];
}
export interface ClassList {
  columns: string[];
  doubts: Doubt[];
  encoding: string | null;
  grid: ListGrid;
  name_columns: number[];
  names: string[];
  sheet: number | null;
  sheets: string[];
  skipped: SkippedLine[];
}
export interface ListGrid {
  blocks: number[][];
  doubted: DoubtedCells[];
  entries: ListEntry[];
  header: number | null;
  rows: ListRow[];
}
export interface DoubtedCells {
  column: number;
  doubt: Doubt;
  lines: number[];
}
export interface ListEntry {
  column: number;
  line: number;
  name: string;
  ticked: boolean;
}
export interface ListRow {
  cells: string[];
  line: number;
}
export interface SkippedLine {
  line: number;
  reason: Skip;
  text: string;
}
export interface ClassSummary {
  archived: boolean;
  id: string;
  name: string;
  pupils: number;
}
export interface CloseSharedCommand {
  part: number;
  type: 'close';
}
export interface ClosedSharedFrame {
  code: number;
  part: number;
  type: 'closed';
}
export interface CodesToCheck {
  codes: string[];
}
export interface JoinCommand {
  id?: number | string;
  token: string;
  type: 'join';
}
export interface WatchCommand {
  id?: number | string;
  token?: string | null;
  type: 'watch';
}
export interface MoveCommand {
  id?: number | string;
  move: string;
  turn: number;
  type: 'move';
}
export interface ResignCommand {
  id?: number | string;
  type: 'resign';
}
export interface OfferCommand {
  id?: number | string;
  kind: OfferKind;
  type: 'offer';
}
export interface DeclineCommand {
  id?: number | string;
  kind: OfferKind;
  type: 'decline';
}
export interface WithdrawCommand {
  id?: number | string;
  kind: OfferKind;
  type: 'withdraw';
}
export interface PingCommand {
  id?: number | string;
  type: 'ping';
}
export interface GiveTimeCommand {
  given: number;
  id?: number | string;
  type: 'give_time';
}
export interface CommonView {
  chart: ShownChart | null;
  counts: TournamentCounts;
  entrants: RankedRows;
  games: ShownGames | null;
  leaders: RankedRows;
  standings: RankedRows | null;
  tournament: {
    [k: string]: unknown;
  };
}
export interface ShownChart {
  pairings: {
    [k: string]: ShownPairing;
  };
  standings: RankedRows;
  total: number;
}
export interface TournamentPairing {
  board: number;
  finished: boolean;
  player_ids: (string | null)[];
  points: number[];
  round: number;
  winner_id: string | null;
}
export interface RankedRows {
  lines: number[];
  numbers: number[];
  ranks: number[];
  rows: {
    [k: string]: {
      [k: string]: unknown;
    };
  };
}
export interface TournamentCounts {
  entrants: number;
  in_play: number;
  leaders: number;
  present: number;
  pupils: number;
}
export interface ShownGames {
  games: {
    [k: string]: TournamentGame[];
  };
  order: string[];
  pairings: {
    [k: string]: ShownPairing;
  };
  total: number;
}
export interface TournamentGame {
  board: number;
  decider: boolean;
  id: string;
  players: Player[];
  result: Outcome | null;
  round: number;
}
export interface Complaint {
  created_at: string;
  from: Player;
  note: string;
  reason: ReportReason;
}
export interface ConnectedEntrants {
  count: number;
  numbers: {
    [k: string]: boolean;
  };
}
export interface DailyCount {
  date: string;
  games: number;
  players: number;
}
export interface DailyCounts {
  days: DailyCount[];
}
export interface Defeat {
  advice: Advice;
  cause: DefeatCause;
  proved: boolean;
  seat: Seat;
}
export interface Deletion {
  password?: string | null;
}
export interface Device {
  current: boolean;
  id: string;
  signed_in_at: string;
  user_agent: string | null;
}
export interface DeviceKey {
  device_key: string;
}
export interface DeviceList {
  devices: Device[];
}
export interface PingEmbedCommand {
  type: 'ping';
}
export interface WaitingEmbedFrame {
  type: 'waiting';
}
export interface NamesEmbedFrame {
  names: (string | null)[];
  type: 'names';
}
export interface PongEmbedFrame {
  type: 'pong';
}
export interface Problem {
  cause?: string | null;
  code: Code;
  detail: string;
  retry_after_ms?: number | null;
  values?: {
    [k: string]: string;
  };
}
export interface EmbeddedMatch {
  game: GameKind;
  moves: SeatMove[];
  names: (string | null)[];
  result: Outcome | null;
}
export interface EndedOffer {
  how: OfferEnd;
  kind: OfferKind;
  seat: Seat;
}
export interface Enrolment {
  expires_at: string;
  id: string;
  pupils: Card[];
}
export interface OneEntered {
  player: Player;
}
export interface PupilsEntered {
  added: string[];
}
export interface EnteredAgents {
  added: string[];
  refused: Player[];
}
export interface EnteredClass {
  id: string;
  name: string;
  open_play: boolean;
}
export interface FeedPage {
  called_off: Fixture[];
  matches: MatchSummary[];
  more: boolean;
  next: string;
  went_back: boolean;
}
export interface Fixture {
  clock: Clock | null;
  created_at: string;
  declined_by: Seat | null;
  expires_at: string | null;
  fair_start: boolean;
  game: GameKind;
  id: string;
  joined: boolean[];
  opener: Player;
  players: (Player | null)[];
  public: boolean;
  rated: boolean;
  result: Outcome | null;
  rules: Rules;
  status: FixtureStatus;
}
export interface MatchSummary {
  clock: Clock | null;
  fair_start?: boolean;
  finished_at: string;
  free_play?: boolean;
  game: GameKind;
  id: string;
  imported: Imported | null;
  players: (Player | null)[];
  ply: number;
  rated: boolean;
  result: Outcome;
  rules: Rules;
  tournament?: string | null;
}
export interface Imported {
  date: string | null;
  guessed_encoding?: string | null;
  names: (string | null)[];
}
export interface FinishedLesson {
  finished_at: string;
  game: GameKind;
  lesson: string;
}
export interface FinishedLessons {
  lessons: FinishedLesson[];
}
export interface FirstAdministrator {
  check_only?: boolean;
  name?: string | null;
  password?: string | null;
  secret: string;
}
export interface FixturePage {
  fixtures: Fixture[];
  next: string | null;
}
export interface FollowFollowerCommand {
  id?: number;
  show?: Showing;
  token?: string | null;
  type: 'follow';
}
export interface Showing {
  chart?: Span | null;
  games?: BoardSpan | null;
  standings?: Span | null;
}
export interface Span {
  count: number;
  from: number;
}
export interface PingFollowerCommand {
  type: 'ping';
}
export interface ViewFollowerFrame {
  countdowns: {
    [k: string]: number;
  };
  id: number;
  type: 'view';
  view: TournamentView;
}
export interface PersonalView {
  connected: ConnectedEntrants | null;
  me: OwnEntry | null;
}
export interface OwnEntry {
  game: TournamentGame | null;
  line: number;
  pairing: ShownPairing | null;
  placing: Placing;
}
export interface Placing {
  draws: number;
  kind: EntrantKind;
  label: string;
  losses: number;
  may_return: boolean;
  number: number;
  player: Player;
  points: number;
  rank: number;
  signed_in: boolean;
  tie_breaks: number[];
  wins: number;
  withdrawn: boolean;
}
export interface PatchFollowerFrame {
  countdowns: {
    [k: string]: number;
  };
  id: number;
  patch: Patch;
  type: 'patch';
}
export interface Patch {
  merge: {
    [k: string]: unknown;
  };
  remove: string[][];
}
export interface PongFollowerFrame {
  type: 'pong';
}
export interface RestartingFollowerFrame {
  type: 'restarting';
}
export interface ForcedName {
  name?: string | null;
}
export interface JoinedFrame {
  seat: Seat | null;
  setup: Setup;
  type: 'joined';
}
export interface State {
  allowance_ms?: (number | null)[] | null;
  claim_aborts?: boolean;
  clocks_ms: number[] | null;
  ended_offer?: EndedOffer | null;
  first_move_ms?: number | null;
  last: SeatMove[];
  legal: Move[][];
  may: Action[][];
  more_time?: MoreTime | null;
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
  takeback_moves?: number | null;
  to_move: Seat[];
  turn: number;
}
export interface MoreTime {
  given: number[];
  most: number;
  ms: number;
}
export interface Offer {
  kind: OfferKind;
  seat: Seat;
}
export interface Presence {
  claim_in_ms: (number | null)[];
  connected: boolean[];
  outage_ms?: number | null;
  spectators: number;
}
export interface PongFrame {
  type: 'pong';
}
export interface RestartingFrame {
  type: 'restarting';
}
export interface PlayersFrame {
  may: Action[][];
  players: (Player | null)[];
  type: 'players';
}
export interface FreePlay {
  move_s: number;
  pits: number;
  seeds: number;
  tcp_port: number | null;
}
export interface FriendlyGame {
  id: string;
  players: Player[];
}
export interface FriendlyGames {
  games: FriendlyGame[];
  left_over: Player[];
}
export interface GameEndedNotice {
  result: Outcome;
  room: string;
  type: 'game_ended';
}
export interface GameList {
  games: GameOffer[];
}
export interface GameOffer {
  game: GameKind;
  opt_in_options: OptionSpec[];
  options: OptionSpec[];
  puzzles: boolean;
}
export interface RangeOption {
  default: number;
  max: number;
  min: number;
  name: string;
}
export interface GameRating {
  deviation: number;
  game: GameKind;
  games: number;
  provisional: boolean;
  rating: number;
}
export interface GameStartedNotice {
  room: string;
  seat: Seat;
  summary: RoomSummary;
  type: 'game_started';
}
export interface GameTotals {
  draws: number;
  game: GameKind;
  losses: number;
  wins: number;
}
export interface GameUnderWay {
  clock: Clock | null;
  game: GameKind;
  id: string | null;
  last_move_at: string | null;
  players: (Player | null)[];
}
export interface GivenPassword {
  password: string;
}
export interface ImportReport {
  added: number;
  known: number;
  matches: string[];
}
export interface InboxRoomGoneNotice {
  room: string;
  type: 'inbox_room_gone';
}
export interface InboxRoomNotice {
  room: InboxRoom;
  type: 'inbox_room';
}
export interface Invitation {
  created_at: string;
  expires_at: string;
  id: string;
  most_uses: number | null;
  note: string;
  status: InvitationStatus;
  uses: number;
}
export interface InvitationCheck {
  status: InvitationStatus;
}
export interface InvitationPage {
  invitations: Invitation[];
  next: string | null;
}
export interface InvitationSecret {
  invitation: string;
}
export interface InvitedPlayer {
  joined_at: string;
  player: Player;
}
export interface InvitedPlayerPage {
  next: string | null;
  players: InvitedPlayer[];
}
export interface ScopedToken {
  created_at: string;
  id: string;
  last_used_at: string | null;
  name: string;
  scope: Scope;
}
export interface Ladder {
  agents: Agent[];
  freeplay: FreePlay;
  next: string | null;
}
export interface Leaderboard {
  leaders: Leader[];
  next: string | null;
}
export interface Line {
  game: GameKind;
  moves?: SeatMove[];
  rules?: Rules | null;
  start?: Start | null;
}
export interface ListenStreamCommand {
  cursor?: string | null;
  inbox?: boolean;
  token: string;
  type: 'listen';
}
export interface LobbyChanges {
  closed: string[];
  games: OpenGame[];
  pools: Pool[];
}
export interface OpenGame {
  rating: number | null;
  room: RoomSummary;
}
export interface Pool {
  clock: Clock | null;
  fair_start?: boolean;
  game: GameKind;
  rated: boolean;
  waiting: number;
}
export interface LobbyView {
  games: OpenGame[];
  pools: Pool[];
}
export interface ManagedPlayer {
  banned: boolean;
  created_at: string;
  kind: string;
  name_locked: boolean;
  player: Player;
  role: StaffRole | null;
}
export interface ManagedPlayerList {
  exact: ManagedPlayer | null;
  next: string | null;
  players: ManagedPlayer[];
}
export interface Match {
  clock: Clock | null;
  created_at: string;
  fair_start?: boolean;
  finished_at: string | null;
  free_play?: boolean;
  game: GameKind;
  given_moves?: number;
  id: string;
  imported: Imported | null;
  moves: SeatMove[];
  notes?: MoveRemark[];
  players: (Player | null)[];
  public: boolean;
  rated: boolean;
  reserved?: (string | null)[] | null;
  result: Outcome | null;
  rules: Rules;
  spent_ms: number[];
  start: Start | null;
  status: Status;
  times_ms: number[];
  tournament?: string | null;
}
export interface MoveRemark {
  by_server?: ServerChoice | null;
  comment?: string | null;
  ply: number;
}
export interface MatchPage {
  matches: MatchSummary[];
  next: string | null;
}
export interface Merge {
  guest_token: string;
}
export interface Merged {
  games: number;
}
export interface Moderation {
  has_moderators: boolean;
}
export interface MyClass {
  class: ClassSettings | null;
  classmates: Player[];
  room: string | null;
  tournament: TournamentSummary | null;
}
export interface MyClasses {
  classes: ClassSummary[];
}
export interface Naming {
  name?: string | null;
}
export interface NewBlock {
  level: BlockLevel;
}
export interface NewBot {
  name: string;
}
export interface NewCards {
  players: string[];
}
export interface NewChallenge {
  clock?: Clock | null;
  fair_start?: boolean;
  game: GameKind;
  public?: boolean;
  rated?: boolean;
  rules?: Rules | null;
  seat?: Seat | null;
  start?: Start | null;
  to: string;
}
export interface NewChatLine {
  phrase?: string | null;
  text?: string | null;
}
export interface NewClass {
  name: string;
  names?: string[];
  tournament?: string | null;
}
export interface NewClassCards {
  players?: string[] | null;
  revoke?: boolean;
}
export interface NewEntrant {
  absent?: string[] | null;
  bot?: number | null;
  class?: string | null;
  player?: string | null;
}
export interface NewFinishedLesson {
  game: GameKind;
  lesson: string;
}
export interface NewFriendlyGames {
  clock?: Clock | null;
  fair_start?: boolean;
  game: GameKind;
  moves?: SeatMove[];
  pairs?: string[][] | null;
  players?: string[] | null;
  rules?: Rules | null;
  start?: Start | null;
}
export interface NewGuest {
  invitation?: string | null;
  name?: string | null;
  retry_key?: string | null;
}
export interface NewInvitation {
  expires_in_s?: number | null;
  most_uses?: number | null;
  note?: string;
}
export interface NewPupils {
  names: string[];
}
export interface NewPushSubscription {
  endpoint: string;
  keys: PushKeys;
  language?: string | null;
}
export interface PushKeys {
  auth: string;
  p256dh: string;
}
export interface NewPuzzleAttempt {
  date?: string | null;
  missed?: boolean;
  moves?: Move[];
}
export interface NewRecoveryCode {
  password: string;
}
export interface NewReport {
  kind: ReportKind;
  note?: string | null;
  reason: ReportReason;
  room?: string | null;
  subject: string;
}
export interface NewRoom {
  bot?: number | null;
  clock?: Clock | null;
  fair_start?: boolean;
  game: GameKind;
  moves?: SeatMove[];
  public?: boolean;
  rated?: boolean;
  reserved?: (string | null)[] | null;
  rules?: Rules | null;
  seat?: Seat | null;
  start?: Start | null;
}
export interface NewScopedToken {
  name: string;
  scope: Scope;
}
export interface NewSeek {
  clock?: Clock | null;
  fair_start?: boolean;
  game: GameKind;
  rated?: boolean;
}
export interface NewTeacher {
  name: string;
}
export interface NewTournament {
  break_s?: number | null;
  chat?: boolean | null;
  clock?: Clock | null;
  closed?: boolean;
  fair_start?: boolean;
  format: Format;
  game: GameKind;
  games_per_pairing?: number | null;
  later_boards?: BoardSize[];
  manual_rounds?: boolean;
  minutes?: number | null;
  name: string;
  public?: boolean;
  rated?: boolean;
  rounds?: number | null;
  rules?: Rules | null;
  seeding?: Seeding;
  show_up_s?: number | null;
  start?: Start | null;
  starts_at?: string | null;
}
export interface YourTurnNotice {
  room: string;
  turn: number;
  type: 'your_turn';
}
export interface SyncedNotice {
  cursor: string;
  type: 'synced';
}
export interface PongNotice {
  type: 'pong';
}
export interface RestartingNotice {
  type: 'restarting';
}
export interface PlayerNotice {
  player: Player;
  type: 'player';
}
export interface Occurrences {
  count: number;
  last_at: string;
}
export interface OpenSharedCommand {
  part: number;
  path: string;
  type: 'open';
}
export interface OpenedRoom {
  id: string;
  seat: Seat | null;
}
export interface Opponent {
  draws: number;
  last_game: Wish;
  last_played_at: string;
  losses: number;
  player: Player;
  wins: number;
}
export interface OpponentList {
  opponents: Opponent[];
}
export interface PasswordChange {
  new_password: string;
  password: string;
}
export interface PasswordReset {
  password: string;
}
export interface PastOpponentPage {
  next: string | null;
  opponents: Player[];
}
export interface PermitRequest {
  password: string;
}
export interface PingSharedCommand {
  type: 'ping';
}
export interface PingStreamCommand {
  type: 'ping';
}
export interface PlayerList {
  players: Player[];
}
export interface PlayingNow {
  active_games: number;
  active_players: number;
  games: GameUnderWay[];
  games_under_way: number;
  has_more: boolean;
}
export interface PongSharedFrame {
  type: 'pong';
}
export interface PracticeTotals {
  lessons_finished: number;
  puzzles_solved: number;
  puzzles_tried: number;
}
export interface Profile {
  banned: boolean;
  created_at: string;
  owner: Player | null;
  player: Player;
  ratings: GameRating[];
}
export interface Progress {
  name: string;
  pupils: PupilProgress[];
}
export interface ProgressTotals {
  draws: number;
  games: number;
  last_played_at: string | null;
  losses: number;
  played_ms: number;
  wins: number;
}
export interface PupilChange {
  class?: string | null;
  name?: string | null;
}
export interface PupilGames {
  matches: PupilGame[];
  next: string | null;
}
export interface PupilPractice {
  lessons: FinishedLesson[];
  puzzles: PupilPuzzle[];
}
export interface PupilPuzzle {
  difficulty: number;
  first_try: boolean;
  game: GameKind;
  id: string;
  tried_at: string;
}
export interface Pupils {
  players: Player[];
}
export interface PushMessage {
  body: string;
  challenge: string | null;
  kind: PushKind;
  language: string;
  player: string;
  room: string | null;
  seq: number;
  title: string;
  waiting: number;
}
export interface Puzzle {
  difficulty: number;
  id: string;
  positions: Standing[];
  setup: Setup;
  solution: SeatMove[];
}
export interface Standing {
  legal: Move[][];
  ply: number;
  position: Position;
  racing?: boolean;
  result: Outcome | null;
  steps: Step[];
  to_move: Seat[];
}
export interface PuzzleAttempt {
  counts_for_streak: boolean;
  first_try: boolean;
  game: GameKind;
  id: string;
  rating_change: number;
  solved: boolean;
  tried_at: string;
}
export interface PuzzleRating {
  deviation: number;
  first_tries: number;
  game: GameKind;
  provisional: boolean;
  rating: number;
  tried: number;
}
export interface QrText {
  text: string;
}
export interface RatingChange {
  change: number;
  created_at: string;
  game: GameKind;
  match: string;
  number: number;
  rating: number;
}
export interface RatingHistory {
  changes: RatingChange[];
  next: string | null;
}
export interface ReadMark {
  line?: string | null;
}
export interface Recovery {
  code: string;
  name: string;
  new_password: string;
}
export interface RecoveryCode {
  code: string;
}
export interface RecoveryStatus {
  created_at: string | null;
}
export interface Registration {
  invitation?: string | null;
  name: string;
  password: string;
}
export interface Replay {
  positions: Standing[];
}
export interface Report {
  chat: ChatLine[];
  closed_at: string | null;
  closed_by: Player | null;
  complaints: Complaint[];
  created_at: string;
  id: string;
  kind: ReportKind;
  name: string;
  outcome: ReportOutcome | null;
  players: ReportedPlayer[];
  room: string | null;
  subject: string;
}
export interface ReportedPlayer {
  player: Player;
  reported_as: string;
}
export interface ReportDecision {
  outcome: ReportOutcome;
}
export interface ReportPage {
  next: string | null;
  open: number;
  reports: Report[];
}
export interface RestartingSharedFrame {
  type: 'restarting';
}
export interface Review {
  costliest: number[];
  defeat: Defeat | null;
  improving: boolean;
  losing_move: number | null;
  losing_move_proved: boolean;
  moves: ReviewedMove[];
  tables_coming?: TableBuild | null;
  values: Valuation[];
}
export interface ReviewedMove {
  against: Move | null;
  best_move: Move;
  best_value: Valuation;
  better: BetterMove | null;
  judgement: Judgement;
  move: Move;
  proved: boolean;
  seat: Seat;
  seeds: SeedsLost | null;
  value: Valuation;
}
export interface SeedsLost {
  judgement: Judgement;
  lost: number;
  proved: boolean;
}
export interface RoomChat {
  filtered: boolean;
  lines: ChatLine[];
  mode: ChatMode;
  phrases: string[];
}
export interface RoomPage {
  next: string | null;
  rooms: RoomSummary[];
}
export interface Ruling {
  aborted?: boolean;
  winner: Seat | null;
}
export interface ScopedTokenList {
  tokens: ScopedToken[];
}
export interface Series {
  boards: SeriesBoard[];
  format: Format;
  id: string;
  name: string;
  organiser: Player;
  standings: SeriesPlacing[];
  status: TournamentStatus;
}
export interface SeriesBoard {
  size: BoardSize;
  status: TournamentStatus;
  tournament: string | null;
}
export interface SeriesPlacing {
  authors: string;
  label: string;
  player: Player;
  points: (number | null)[];
  rank: number;
  total: number;
  withdrawn: boolean;
}
export interface ServerStatus {
  database: DatabaseKind;
  database_bytes: number;
  free_bytes: number | null;
  now: string;
  version: string;
  warnings: Warning[];
}
export interface Warning {
  code: WarningCode;
  happened?: Occurrences | null;
  values: {
    [k: string]: string;
  };
}
export interface SettingsInForce {
  flags: {
    [k: string]: string;
  };
  settings: SiteSettings;
}
export interface SiteSettings {
  agent_organisers?: Organisers;
  agents?: boolean;
  analysis?: boolean;
  chat?: ChatMode;
  contact?: string;
  keep_aborted_games_s?: number | null;
  keep_agent_games_s?: number | null;
  keep_idle_guests_s?: number | null;
  lists_all_matches?: boolean;
  members_only?: boolean;
  name?: string;
  organisers?: Organisers;
  registration?: boolean;
  rules?: string;
}
export interface SignIn {
  code?: string | null;
  device_key?: string | null;
  name?: string | null;
  password?: string | null;
}
export interface SignInCode {
  code: string;
  expires_at: string;
}
export interface SiteCertificate {
  certificate: CertificateStatus | null;
}
export interface SiteInfo {
  agent_organisers: Organisers;
  agents: boolean;
  analysis: boolean;
  chat: ChatMode;
  lists_all_matches: boolean;
  members_only: boolean;
  name: string;
  organisers: Organisers;
  public_url: string | null;
  push_key: string;
  registration: boolean;
}
export interface SkipMovesStreamCommand {
  room?: string | null;
  type: 'skip_moves';
}
export interface WatchLobbyStreamCommand {
  changes?: boolean;
  token?: string | null;
  type: 'watch_lobby';
}
export interface TakenSeat {
  seat: Seat;
  setup: Setup;
  state: State;
}
export interface Totals {
  games: GameTotals[];
  opponent: Player | null;
  player: Player;
}
export interface TournamentChange {
  break_s?: number | null;
  chat?: boolean | null;
  clock?: Clock | null;
  closed?: boolean | null;
  fair_start?: boolean | null;
  format?: Format | null;
  game?: GameKind | null;
  games_per_pairing?: number | null;
  later_boards?: BoardSize[] | null;
  manual_rounds?: boolean | null;
  minutes?: number | null;
  name?: string | null;
  public?: boolean | null;
  rated?: boolean | null;
  rounds?: number | null;
  rules?: Rules | null;
  seeding?: Seeding | null;
  show_up_s?: number | null;
  start?: Start | null;
  starts_at?: string | null;
}
export interface TournamentPage {
  next: string | null;
  tournaments: TournamentSummary[];
}
