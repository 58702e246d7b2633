//! One line of a book's file, such as `36: -10 -12`.

use std::fmt;

use crate::{
    engine::search::Node,
    rules::{Move, games::kalah::Kalah},
};

/// Stands for no moves.
const START: &str = "start";

pub(crate) struct Entry {
    /// From the start to the position.
    pub(super) moves: Vec<Move>,
    /// What each legal move of the position is worth to its mover.
    pub(super) margins: Vec<i32>,
}

impl Entry {
    pub(super) fn parse(line: &str) -> Option<Entry> {
        let (pits, margins) = line.split_once(": ")?;
        let pits = if pits == START { "" } else { pits };
        Some(Entry {
            moves: pits.chars().map(|pit| Some(Move::Sow(pit.to_digit(10)? as u8))).collect::<Option<_>>()?,
            margins: margins.split(' ').map(|margin| margin.parse().ok()).collect::<Option<_>>()?,
        })
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.moves.is_empty() {
            f.write_str(START)?;
        }
        self.moves.iter().try_for_each(|mv| write!(f, "{mv}"))?;
        f.write_str(":")?;
        self.margins.iter().try_for_each(|margin| write!(f, " {margin}"))
    }
}

/// The game after these moves, which are legal.
pub(super) fn play(start: Kalah, moves: &[Move]) -> Kalah {
    moves.iter().fold(start, |game, mv| game.after(game.mover.expect("the game is not over"), *mv))
}
