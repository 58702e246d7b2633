use std::{
    fmt,
    ops::{Index, IndexMut},
};

use serde::{Deserialize, Serialize};
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};

/// One of the two places at a board: 0 or 1 on the wire. It indexes any `[T; 2]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "i64")]
pub enum Seat {
    /// Seat 0, which moves first.
    First,
    /// Seat 1.
    Second,
}

impl Seat {
    /// Both seats, in order.
    pub const BOTH: [Seat; 2] = [Seat::First, Seat::Second];

    /// A value for each seat. Without link-time optimisation, an array's `map` and `from_fn` are not inlined, so a
    /// search's inner loops use neither.
    #[inline(always)]
    pub(crate) fn each<T>(mut value: impl FnMut(Seat) -> T) -> [T; 2] {
        [value(Seat::First), value(Seat::Second)]
    }

    /// The seat across the board.
    #[must_use]
    pub const fn other(self) -> Seat {
        match self {
            Seat::First => Seat::Second,
            Seat::Second => Seat::First,
        }
    }
}

impl From<Seat> for u8 {
    fn from(seat: Seat) -> u8 {
        seat as u8
    }
}

impl TryFrom<i64> for Seat {
    type Error = String;

    fn try_from(number: i64) -> Result<Seat, String> {
        match number {
            0 => Ok(Seat::First),
            1 => Ok(Seat::Second),
            _ => Err(format!("a seat is 0 or 1, not {number}")),
        }
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        u8::from(*self).fmt(f)
    }
}

impl<T> Index<Seat> for [T; 2] {
    type Output = T;

    #[inline]
    fn index(&self, seat: Seat) -> &T {
        &self[seat as usize]
    }
}

impl<T> IndexMut<Seat> for [T; 2] {
    #[inline]
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat as usize]
    }
}

impl utoipa::PartialSchema for Seat {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new()
            .schema_type(Type::Integer)
            .enum_values(Some([0, 1]))
            .description(Some("A place at the board. Seat 0 moves first."))
            .into()
    }
}

impl utoipa::ToSchema for Seat {}
