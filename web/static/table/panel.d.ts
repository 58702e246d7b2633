/** What a card beside a room's board is given. */
export interface PanelContext {
  room: {
    readonly match: Wire.Match;
    /** The reader's seat, or null for a spectator. */
    readonly seat: Wire.Seat | null;
    readonly state?: Wire.State;
    readonly presence?: Wire.Presence;
    readonly moves: Wire.SeatMove[];
    /** Calls the listener with every frame. */
    listen(listener: (frame: any) => void): void;
  };
  signal: AbortSignal;
  /** Sets a function to ask at each change. What it gives shows under the board, in place of the last move. */
  explain(ask: () => string | undefined): void;
}
