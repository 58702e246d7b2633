//! Kalah: one sowing a move, with captures from the facing pit.

use crate::rules::{
    IllegalMove, Move, MoveList, OptionSpec, Outcome, Position, ResolvedOptions, Rules, Seat, SetupError, Start, Step,
    Trace,
    games::mancala::{Board, Capture},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Kalah {
    pub(crate) board: Board,
    pub(crate) capture: Capture,
    /// None once the game is over.
    pub(crate) mover: Option<Seat>,
    /// Under the swap rule, the seat that did not start, until its first move. It may swap once it is the mover.
    pub(crate) swapper: Option<Seat>,
}

impl Kalah {
    fn a_row_is_empty(&self) -> bool {
        Seat::BOTH.iter().any(|seat| self.board.row_is_empty(*seat))
    }
}

impl Rules for Kalah {
    const TITLE: &'static str = "Kalah";
    const OPTIONS: &'static [OptionSpec] = &[
        OptionSpec::Range { name: "pits", min: 3, max: 12, default: 6 },
        OptionSpec::Range { name: "seeds", min: 1, max: 12, default: 4 },
        OptionSpec::Choice { name: "capture", choices: &["always", "needs_opposite"] },
    ];
    const OPT_IN_OPTIONS: &'static [OptionSpec] = &[OptionSpec::Choice { name: "swap", choices: &["off", "on"] }];

    fn new(options: &ResolvedOptions, start: Option<&Start>) -> Result<Kalah, SetupError> {
        let pits = options.number("pits");
        let (board, mover) = match start {
            Some(start) => (Board::from_position(pits, &start.position()?)?, start.seat),
            None => (Board::filled(pits, options.number("seeds")), Seat::First),
        };
        let swapper = options.has("swap").then_some(mover.other());
        let game = Kalah { board, capture: Capture::named(options.choice("capture")), mover: Some(mover), swapper };
        if game.a_row_is_empty() {
            return Err(SetupError::start("a row is empty, so the game is already over"));
        }
        Ok(game)
    }

    fn position(&self) -> Position {
        Position::Mancala(self.board.position())
    }

    fn outcome(&self) -> Option<Outcome> {
        self.mover.is_none().then(|| Outcome::by_score(self.board.stores()))
    }

    fn is_to_move(&self, seat: Seat) -> bool {
        self.mover == Some(seat)
    }

    fn moves(&self, seat: Seat) -> MoveList {
        let mut moves = self.board.moves(seat);
        if self.swapper == Some(seat) {
            moves.push(Move::Swap);
        }
        moves
    }

    fn check(&self, seat: Seat, mv: Move) -> Result<(), IllegalMove> {
        match mv {
            Move::Swap if self.swapper == Some(seat) => Ok(()),
            Move::Swap => Err(IllegalMove::NoSwap),
            _ => self.board.check(seat, mv),
        }
    }

    fn play_unchecked(&mut self, seat: Seat, mv: Move, trace: &mut impl Trace) {
        if self.swapper == Some(seat) {
            self.swapper = None;
        }
        if mv == Move::Swap {
            self.board.turn_round();
            self.mover = Some(seat.other());
            return trace.step(|| Step::Swap { seat });
        }
        let board = &mut self.board;
        let mut hand = board.lift(seat, mv, trace);
        board.sow(seat, &mut hand, trace);
        if board.holes[hand.hole] == 1 && board.captures(seat, &hand, self.capture) {
            board.bank(seat, &[hand.hole, board.facing(hand.hole)], trace);
        }
        if self.a_row_is_empty() {
            self.board.sweep(trace);
            self.mover = None;
            self.swapper = None;
        } else if hand.hole == self.board.store_hole(seat) {
            trace.step(|| Step::Again { seat });
        } else {
            self.mover = Some(seat.other());
        }
    }
}
