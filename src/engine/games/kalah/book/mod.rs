//! The opening book of the standard game: the exact margin of every move, in the positions that games reach most.

mod entry;
mod lookup;
mod make;

pub(super) use lookup::{margin, move_margins};
pub(crate) use make::entries;
