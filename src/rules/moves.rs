use std::{borrow::Cow, fmt, str::FromStr};

use arrayvec::ArrayVec;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use utoipa::{
    ToSchema,
    openapi::{ObjectBuilder, RefOr, Schema, Type},
};

use super::Seat;

/// Room for the most moves any position has: six pieces with four neighbours each.
pub(crate) type MoveList = ArrayVec<Move, 24>;

/// A point of the Watermelon board, `a` to `u`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u8);

impl Point {
    pub(crate) const COUNT: usize = 21;

    /// The point with this letter, in either case.
    pub fn from_letter(letter: char) -> Option<Point> {
        let letter = letter.to_ascii_lowercase();
        ('a'..='u').contains(&letter).then(|| Point(letter as u8 - b'a'))
    }

    /// The point's name.
    pub const fn letter(self) -> char {
        (b'a' + self.0) as char
    }

    pub(crate) const fn from_index(index: usize) -> Point {
        debug_assert!(index < Point::COUNT);
        Point(index as u8)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) const fn bit(self) -> u32 {
        1 << self.0
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

/// A move of any game. As text it is `3`, `u`, `u-q` or `swap`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Move {
    /// Sow this pit of one's own row, numbered from 1.
    Sow(u8),
    /// Place a piece on this point.
    Place(Point),
    /// Take a piece from the first point to the second.
    Slide(Point, Point),
    /// Turn the board round, under Kalah's swap rule.
    Swap,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Sow(pit) => pit.fmt(f),
            Move::Place(point) => point.fmt(f),
            Move::Slide(from, to) => write!(f, "{from}-{to}"),
            Move::Swap => "swap".fmt(f),
        }
    }
}

impl FromStr for Move {
    type Err = IllegalMove;

    /// Letter case, outer spaces and the kind of dash don't matter.
    ///
    /// ```
    /// use melonpit::rules::Move;
    ///
    /// assert_eq!("3".parse::<Move>()?, Move::Sow(3));
    /// assert_eq!(" U–Q ".parse::<Move>()?.to_string(), "u-q");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn from_str(text: &str) -> Result<Move, IllegalMove> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("swap") {
            return Ok(Move::Swap);
        }
        let unreadable = || IllegalMove::Unreadable(text.chars().take(20).collect());
        if text.starts_with(|c: char| c.is_ascii_digit()) {
            let padded = text.len() > 1 && text.starts_with('0');
            let pit = text.parse().ok().filter(|_| !padded);
            return pit.map(Move::Sow).ok_or_else(unreadable);
        }
        let point = |letter: char| match Point::from_letter(letter) {
            Some(point) => Ok(point),
            None if letter.is_ascii_alphabetic() => Err(IllegalMove::NoSuchPoint(letter)),
            None => Err(unreadable()),
        };
        let mut letters = text.chars();
        let first = letters.next().ok_or_else(unreadable)?;
        let last = letters.next_back();
        match (last, letters.as_str().trim()) {
            (None, _) => Ok(Move::Place(point(first)?)),
            (Some(last), "" | "-" | "–" | "—" | "−") => Ok(Move::Slide(point(first)?, point(last)?)),
            _ => Err(unreadable()),
        }
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const PITS: [&str; 13] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12"];
        match *self {
            // Every state lists its legal pits, so these skip the formatter.
            Move::Sow(pit @ ..=12) => serializer.serialize_str(PITS[usize::from(pit)]),
            _ => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Move, D::Error> {
        Cow::<str>::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl utoipa::PartialSchema for Move {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new()
            .schema_type(Type::String)
            .description(Some("A pit (`3`), a point to place on (`u`), a step (`u-q`), or `swap`."))
            .examples(["3"])
            .into()
    }
}

impl ToSchema for Move {}

/// A move, and the seat that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct SeatMove {
    /// Who moved.
    pub seat: Seat,
    /// What they played.
    #[serde(rename = "move")]
    pub mv: Move,
}

impl SeatMove {
    /// This seat's move.
    pub const fn new(seat: Seat, mv: Move) -> SeatMove {
        SeatMove { seat, mv }
    }
}

/// Why the rules refuse a move. The message is meant for the player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The game has a result.
    #[error("the game is over")]
    GameOver,
    /// The game doesn't wait for this seat.
    #[error("it is not seat {0}'s turn")]
    NotToMove(Seat),
    /// The text is no move of any game. It holds the first 20 characters.
    #[error("{0:?} is not a move: write a pit such as \"3\", a point such as \"u\", or a step such as \"u-q\"")]
    Unreadable(String),
    /// A Watermelon move was played in a mancala.
    #[error("\"{0}\" is not a pit's number")]
    NotAPit(Move),
    /// The pit is outside the row.
    #[error("there is no pit {pit}: a row has pits 1 to {pits}")]
    NoSuchPit {
        /// The pit that was named.
        pit: u8,
        /// How many pits a row has.
        pits: usize,
    },
    /// The pit has nothing to sow.
    #[error("pit {0} is empty")]
    EmptyPit(u8),
    /// The pit is out of play in this round of Sungka.
    #[error("pit {0} is burnt")]
    BurntPit(u8),
    /// The letter names no point of the board.
    #[error("there is no point {0}: the points are a to u")]
    NoSuchPoint(char),
    /// The seat must place a piece, and the move is not a placement.
    #[error("you still have a piece to place: name one empty point, such as \"u\"")]
    MustPlace,
    /// The seat must move a piece, and the move is not a slide.
    #[error("all pieces are placed: name a step, such as \"u-q\"")]
    MustSlide,
    /// A piece already stands on the point.
    #[error("{0} is occupied")]
    Occupied(Point),
    /// The seat has no piece on the point.
    #[error("you have no piece on {0}")]
    NotYourPiece(Point),
    /// No line joins the two points.
    #[error("{0} and {1} are not joined")]
    NotJoined(Point, Point),
    /// The swap rule is off, or the moment for a swap is not this one.
    #[error("you can't swap: with the rule swap on, the seat that did not start may, in place of its first move")]
    NoSwap,
}
