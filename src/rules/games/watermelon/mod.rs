//! Watermelon Chess: placing, then steps that capture by surrounding. The geometry is in [`board`].

pub(crate) mod board;

use self::board::{ALL, NEIGHBOURS, around, captured_groups, points};
use crate::rules::{
    IllegalMove, Move, MoveList, OptionSpec, Outcome, Point, Position, Reason, ResolvedOptions, Rules, Seat,
    SetupError, Start, Step, Trace, Untraced, WatermelonPosition,
};

pub(crate) const PIECES: u8 = 6;
pub(crate) const FEWEST_PIECES: u32 = 3;
const FIXED_BOARD: &str = "111.00000.111.0......";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Watermelon {
    pub(crate) pieces: [u32; 2],
    pub(crate) to_place: [u8; 2],
    pub(crate) mover: Seat,
    /// Each [`Watermelon::key`] since the last capture or the end of placing, the present one last.
    /// No position from before a capture can come again.
    pub(crate) seen: Vec<u64>,
    outcome: Option<Outcome>,
}

impl Watermelon {
    fn from_position(position: &WatermelonPosition, mover: Seat) -> Result<Watermelon, SetupError> {
        let length = position.board.chars().count();
        if length != Point::COUNT {
            return Err(SetupError::start(format!("board must have {} points, not {length}", Point::COUNT)));
        }
        let mut pieces = [0u32; 2];
        for (point, mark) in points(ALL).zip(position.board.chars()) {
            match mark {
                '0' => pieces[0] |= point.bit(),
                '1' => pieces[1] |= point.bit(),
                '.' => {}
                _ => return Err(SetupError::start(format!("board has {mark:?} on {point}: use 0, 1 or a dot"))),
            }
        }
        let to_place = position.to_place;
        for seat in Seat::BOTH {
            let count = pieces[seat].count_ones() + u32::from(to_place[seat]);
            if !(FEWEST_PIECES..=PIECES.into()).contains(&count) {
                let cause =
                    format!("seat {seat} needs {FEWEST_PIECES} to {PIECES} pieces, placed or not, and has {count}");
                return Err(SetupError::start(cause));
            }
        }
        if !matches!(to_place[mover].checked_sub(to_place[mover.other()]), Some(0 | 1)) {
            return Err(SetupError::start(format!("to_place {to_place:?} does not alternate from seat {mover}")));
        }
        let mut game = Watermelon { pieces, to_place, mover, seen: Vec::new(), outcome: None };
        game.give_turn(mover, &mut Untraced);
        Ok(game)
    }

    pub(crate) fn empty(&self) -> u32 {
        ALL & !(self.pieces[0] | self.pieces[1])
    }

    pub(crate) fn is_placing(&self) -> bool {
        self.to_place != [0, 0]
    }

    /// The board and the seat to move, as repetition compares them.
    fn key(&self) -> u64 {
        Watermelon::key_of(self.pieces, self.mover)
    }

    #[inline]
    pub(crate) fn key_of(pieces: [u32; 2], mover: Seat) -> u64 {
        u64::from(pieces[0]) | u64::from(pieces[1]) << 21 | (mover as u64) << 42
    }

    /// The position that has this key, with no history.
    pub(crate) fn at_key(key: u64) -> Watermelon {
        let pieces = [key as u32 & ALL, (key >> 21) as u32 & ALL];
        let mover = Seat::BOTH[(key >> 42) as usize];
        Watermelon { pieces, to_place: [0, 0], mover, seen: vec![key], outcome: None }
    }

    /// How many more steps may capture nothing before the game is drawn.
    pub(crate) fn steps_left(&self) -> u8 {
        (self.quiet_limit() - self.seen.len().saturating_sub(1)) as u8
    }

    fn quiet_limit(&self) -> usize {
        Watermelon::quiet_limit_with(Seat::each(|seat| self.pieces[seat].count_ones())).into()
    }

    /// How many steps in a row may capture nothing before a game with so many pieces is drawn.
    pub(crate) fn quiet_limit_with(pieces: [u32; 2]) -> u8 {
        if pieces == [FEWEST_PIECES; 2] { 30 } else { 100 }
    }

    /// Gives the turn to `next`, or past it if it has no step, and applies the draw rules.
    fn give_turn(&mut self, next: Seat, trace: &mut impl Trace) {
        self.mover = next;
        if self.is_placing() {
            return;
        }
        if around(self.pieces[next]) & self.empty() == 0 {
            trace.step(|| Step::Pass { seat: next });
            self.mover = next.other();
        }
        let key = self.key();
        let quiet_steps = self.seen.len();
        self.seen.push(key);
        if self.seen.iter().filter(|seen| **seen == key).count() >= 3 {
            self.outcome = Some(Outcome::no_winner(Reason::Repetition));
        } else if quiet_steps >= self.quiet_limit() {
            self.outcome = Some(Outcome::no_winner(Reason::NoProgress));
        }
    }
}

impl Rules for Watermelon {
    const TITLE: &'static str = "Watermelon Chess";
    const OPTIONS: &'static [OptionSpec] = &[OptionSpec::Choice { name: "setup", choices: &["placement", "fixed"] }];

    fn new(options: &ResolvedOptions, start: Option<&Start>) -> Result<Watermelon, SetupError> {
        if let Some(start) = start {
            return Watermelon::from_position(&start.position()?, start.seat);
        }
        let position = match options.choice("setup") {
            "fixed" => WatermelonPosition { board: FIXED_BOARD.to_owned(), to_place: [0, 0] },
            "placement" => WatermelonPosition { board: ".".repeat(Point::COUNT), to_place: [PIECES; 2] },
            other => unreachable!("{other} is not a setup"),
        };
        Watermelon::from_position(&position, Seat::First)
    }

    fn position(&self) -> Position {
        let mark = |point: Point| match self.pieces.map(|pieces| pieces & point.bit() != 0) {
            [true, _] => '0',
            [_, true] => '1',
            _ => '.',
        };
        Position::Watermelon(WatermelonPosition { board: points(ALL).map(mark).collect(), to_place: self.to_place })
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    fn is_to_move(&self, seat: Seat) -> bool {
        self.outcome.is_none() && self.mover == seat
    }

    fn moves(&self, seat: Seat) -> MoveList {
        let empty = self.empty();
        if self.is_placing() {
            return points(empty).map(Move::Place).collect();
        }
        let slides = |from: Point| points(NEIGHBOURS[from.index()] & empty).map(move |to| Move::Slide(from, to));
        points(self.pieces[seat]).flat_map(slides).collect()
    }

    fn check(&self, seat: Seat, mv: Move) -> Result<(), IllegalMove> {
        let to = match (mv, self.is_placing()) {
            (Move::Place(to), true) => to,
            (_, true) => return Err(IllegalMove::MustPlace),
            (Move::Slide(from, _), _) if self.pieces[seat] & from.bit() == 0 => {
                return Err(IllegalMove::NotYourPiece(from));
            }
            (Move::Slide(from, to), _) if NEIGHBOURS[from.index()] & to.bit() == 0 => {
                return Err(IllegalMove::NotJoined(from, to));
            }
            (Move::Slide(_, to), _) => to,
            _ => return Err(IllegalMove::MustSlide),
        };
        if self.empty() & to.bit() == 0 { Err(IllegalMove::Occupied(to)) } else { Ok(()) }
    }

    fn play_unchecked(&mut self, seat: Seat, mv: Move, trace: &mut impl Trace) {
        let other = seat.other();
        match mv {
            Move::Place(point) => {
                self.pieces[seat] |= point.bit();
                self.to_place[seat] -= 1;
                trace.step(|| Step::Place { seat, point: point.letter() });
            }
            Move::Slide(from, to) => {
                self.pieces[seat] ^= from.bit() | to.bit();
                trace.step(|| Step::Slide { seat, from: from.letter(), to: to.letter() });
                for group in captured_groups(self.pieces[seat], self.pieces[other], to) {
                    self.pieces[other] &= !group;
                    self.seen.clear();
                    trace.step(|| Step::Remove { seat: other, points: points(group).map(Point::letter).collect() });
                }
                if self.pieces[other].count_ones() < FEWEST_PIECES {
                    self.outcome = Some(Outcome::win(seat, Reason::Capture));
                    return;
                }
            }
            Move::Sow(_) | Move::Swap => unreachable!("a legal Watermelon move names points"),
        }
        self.give_turn(other, trace);
    }
}
