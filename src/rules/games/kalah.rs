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

    fn new(options: &ResolvedOptions, start: Option<&Start>) -> Result<Kalah, SetupError> {
        let pits = options.number("pits");
        let (board, mover) = match start {
            Some(start) => (Board::from_position(pits, &start.position()?)?, start.seat),
            None => (Board::filled(pits, options.number("seeds")), Seat::First),
        };
        let game = Kalah { board, capture: Capture::named(options.choice("capture")), mover: Some(mover) };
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
        self.board.moves(seat)
    }

    fn check(&self, seat: Seat, mv: Move) -> Result<(), IllegalMove> {
        self.board.check(seat, mv)
    }

    fn play_unchecked(&mut self, seat: Seat, mv: Move, trace: &mut impl Trace) {
        let board = &mut self.board;
        let mut hand = board.lift(seat, mv, trace);
        board.sow(seat, &mut hand, trace);
        if board.holes[hand.hole] == 1 && board.captures(seat, &hand, self.capture) {
            board.bank(seat, &[hand.hole, board.facing(hand.hole)], trace);
        }
        if self.a_row_is_empty() {
            self.board.sweep(trace);
            self.mover = None;
        } else if hand.hole == self.board.store_hole(seat) {
            trace.step(|| Step::Again { seat });
        } else {
            self.mover = Some(seat.other());
        }
    }
}
