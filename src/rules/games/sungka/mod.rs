//! Sungka in turns, and its rounds. The simultaneous opening is in [`race`].

mod race;

use std::cmp::Ordering;

use self::race::{FirstTurn, Race};
use crate::rules::{
    IllegalMove, MancalaPosition, Move, MoveList, OptionSpec, Outcome, Position, ResolvedOptions, Rules, Seat,
    SeatMove, SetupError, Start, Step, Trace,
    games::mancala::{Board, Capture},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sungka {
    pub(crate) board: Board,
    pub(crate) round: u8,
    pub(crate) rounds: u8,
    seeds: u8,
    pub(crate) capture: Capture,
    phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    Race(Race),
    Turn(Seat),
    Over,
}

impl Sungka {
    fn play_turn(&mut self, seat: Seat, mv: Move, trace: &mut impl Trace) {
        let board = &mut self.board;
        let mut hand = board.lift(seat, mv, trace);
        let ended_in_store = loop {
            board.sow(seat, &mut hand, trace);
            if hand.hole == board.store_hole(seat) {
                break true;
            }
            if board.holes[hand.hole] == 1 {
                break false;
            }
            board.relay(seat, &mut hand, trace);
        };
        if ended_in_store && !board.row_is_empty(seat) {
            return trace.step(|| Step::Again { seat });
        }
        if board.captures(seat, &hand, self.capture) {
            board.bank(seat, &[hand.hole, board.facing(hand.hole)], trace);
        }
        self.give_turn(seat.other(), trace);
    }

    /// Gives the turn to `next`, or past it if its row is empty, or ends the round.
    fn give_turn(&mut self, next: Seat, trace: &mut impl Trace) {
        if !self.board.row_is_empty(next) {
            self.phase = Phase::Turn(next);
        } else if !self.board.row_is_empty(next.other()) {
            trace.step(|| Step::Pass { seat: next });
            self.phase = Phase::Turn(next.other());
        } else {
            self.end_round(trace);
        }
    }

    fn end_round(&mut self, trace: &mut impl Trace) {
        let stores = self.board.stores();
        let seeds = u16::from(self.seeds);
        if self.round == self.rounds || stores.iter().any(|store| *store < seeds) {
            self.phase = Phase::Over;
            return;
        }
        self.round += 1;
        for seat in Seat::BOTH {
            let filled = self.board.pits().min((stores[seat] / seeds).into());
            let burnt = self.board.pits() - filled;
            self.board.row_mut(seat)[burnt..].fill(seeds);
            self.board.holes[self.board.store_hole(seat)] -= filled as u16 * seeds;
            self.board.burnt[seat] = burnt as u8;
        }
        self.phase = Phase::Turn(match stores[0].cmp(&stores[1]) {
            Ordering::Less => Seat::Second,
            Ordering::Equal if self.round.is_multiple_of(2) => Seat::Second,
            _ => Seat::First,
        });
        trace.step(|| {
            let MancalaPosition { pits, stores, .. } = self.board.position();
            Step::Round { round: self.round, pits, stores, burnt: self.burnt_pits() }
        });
    }

    fn burnt_pits(&self) -> [Vec<u16>; 2] {
        self.board.burnt.map(|count| (1..=count.into()).collect())
    }

    pub(crate) fn in_hand(&self) -> [u16; 2] {
        match &self.phase {
            Phase::Race(race) => race.in_hand(),
            _ => [0, 0],
        }
    }

    /// The seat that chooses while the other can do nothing, and the seat whose turn follows when it stops.
    /// None while both seats race, and once the game is over.
    pub(crate) fn lone_mover(&self) -> Option<(Seat, Seat)> {
        match &self.phase {
            Phase::Race(race) => race.lone_mover(),
            Phase::Turn(mover) => Some((*mover, mover.other())),
            Phase::Over => None,
        }
    }
}

impl Rules for Sungka {
    const TITLE: &'static str = "Sungka";
    const OPTIONS: &'static [OptionSpec] = &[
        OptionSpec::Range { name: "pits", min: 5, max: 9, default: 7 },
        OptionSpec::Range { name: "seeds", min: 1, max: 9, default: 7 },
        OptionSpec::Choice { name: "capture", choices: &["needs_opposite", "always", "after_lap"] },
        OptionSpec::Choice { name: "opening", choices: &["longest", "first_stopped", "alternate"] },
        OptionSpec::Range { name: "rounds", min: 1, max: 20, default: 1 },
    ];

    fn new(options: &ResolvedOptions, start: Option<&Start>) -> Result<Sungka, SetupError> {
        let pits = options.number("pits");
        let seeds = options.number("seeds");
        let (board, phase) = match start {
            Some(start) => {
                let board = Board::from_position(pits, &start.position()?)?;
                if board.row_is_empty(start.seat) {
                    return Err(SetupError::start(format!("seat {} is to move, but its row is empty", start.seat)));
                }
                (board, Phase::Turn(start.seat))
            }
            None => {
                let phase = match options.choice("opening") {
                    "longest" => Phase::Race(Race::new(FirstTurn::LastToStop)),
                    "first_stopped" => Phase::Race(Race::new(FirstTurn::FirstToStop)),
                    "alternate" => Phase::Turn(Seat::First),
                    other => unreachable!("{other} is not an opening"),
                };
                (Board::filled(pits, seeds), phase)
            }
        };
        let capture = Capture::named(options.choice("capture"));
        Ok(Sungka { board, round: 1, rounds: options.number("rounds"), seeds, capture, phase })
    }

    fn position(&self) -> Position {
        Position::Mancala(MancalaPosition {
            in_hand: Some(self.in_hand()),
            round: Some(self.round),
            burnt: Some(self.burnt_pits()),
            ..self.board.position()
        })
    }

    fn outcome(&self) -> Option<Outcome> {
        matches!(self.phase, Phase::Over).then(|| Outcome::by_score(self.board.stores()))
    }

    fn is_to_move(&self, seat: Seat) -> bool {
        match &self.phase {
            Phase::Race(race) => race.waits_for(seat),
            Phase::Turn(mover) => *mover == seat,
            Phase::Over => false,
        }
    }

    fn moves(&self, seat: Seat) -> MoveList {
        self.board.moves(seat)
    }

    fn check(&self, seat: Seat, mv: Move) -> Result<(), IllegalMove> {
        self.board.check(seat, mv)
    }

    fn play_unchecked(&mut self, seat: Seat, mv: Move, trace: &mut impl Trace) {
        let Phase::Race(race) = &mut self.phase else { return self.play_turn(seat, mv, trace) };
        if let Some(next) = race.choose(&mut self.board, self.capture, SeatMove { seat, mv }, trace) {
            self.give_turn(next, trace);
        }
    }

    fn secret(&self) -> Option<SeatMove> {
        match &self.phase {
            Phase::Race(race) => race.secret(),
            _ => None,
        }
    }

    fn forget_secret(&mut self) {
        if let Phase::Race(race) = &mut self.phase {
            race.forget_secret();
        }
    }

    fn is_racing(&self) -> bool {
        matches!(self.phase, Phase::Race(_))
    }
}
