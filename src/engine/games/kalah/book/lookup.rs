//! The books that the program holds.

use std::{collections::HashMap, sync::LazyLock};

use super::entry::{Entry, play};
use crate::{
    engine::{
        games::kalah::{job::standard_game, shape::Shape, solver::lead},
        search::{self, Node},
    },
    rules::{Move, games::kalah::Kalah},
};

/// What `melonpit kalah book` printed, for each capture rule.
const FILES: [(bool, &str); 2] =
    [(false, include_str!("../data/book-always.txt")), (true, include_str!("../data/book-needs_opposite.txt"))];

/// The capture rule, the mover's row and the other row. Neither the stores nor the seat change the best play.
type Key = (bool, [u16; 6], [u16; 6]);

/// How much the mover adds to its lead.
static GAINS: LazyLock<HashMap<Key, i32>> = LazyLock::new(|| all_gains().collect());

fn key(game: &Kalah) -> Option<Key> {
    let mover = game.mover?;
    let row = |seat| game.board.row(seat).try_into().ok();
    Some((Shape::of(game).needs_opposite, row(mover)?, row(mover.other())?))
}

/// For each entry's position, and those that its moves lead to. A board may come more than once.
fn all_gains() -> impl Iterator<Item = (Key, i32)> {
    let lines = FILES.into_iter().flat_map(|(needs_opposite, text)| {
        let start = standard_game(needs_opposite);
        text.lines().map(move |line| (start, line))
    });
    lines.flat_map(|(start, line)| {
        let Entry { moves, margins } = Entry::parse(line).expect("each line is an entry");
        let game = play(start, &moves);
        let seat = game.mover.expect("an entry has moves");
        let best = *margins.iter().max().expect("an entry has moves");
        search::children(&game, seat).into_iter().zip(margins).chain([(game, best)]).filter_map(
            move |(game, margin)| {
                let gain = margin - lead(&game, seat);
                Some((key(&game)?, if game.mover == Some(seat) { gain } else { -gain }))
            },
        )
    })
}

/// The mover's margin if there were no swap to come, where the book holds it.
pub(crate) fn margin(game: &Kalah) -> Option<i32> {
    let key = key(game)?;
    Some(GAINS.get(&key)? + lead(game, game.mover?))
}

/// What each of the mover's moves is worth, with any swap to come, if the book holds them all.
pub(crate) fn move_margins(game: &Kalah) -> Option<Vec<(Move, i32)>> {
    margin(game)?;
    let seat = game.mover?;
    let with_margin = |mv: Move| {
        let child = game.after(seat, mv);
        let for_mover = match child.swapper {
            None => margin(&child)?,
            Some(_) => move_margins(&child)?.into_iter().map(|(_, margin)| margin).max()?,
        };
        Some((mv, if child.mover == Some(seat) { for_mover } else { -for_mover }))
    };
    game.moves(seat).into_iter().map(with_margin).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A move's margin was proved apart from those of the position that it leads to.
    #[test]
    fn the_entries_agree_with_each_other() {
        assert!(all_gains().count() > GAINS.len() + 100);
        for (key, gain) in all_gains() {
            assert_eq!(GAINS[&key], gain, "{key:?}");
        }
    }

    #[test]
    fn each_line_has_a_margin_for_each_move_and_is_written_as_it_was_read() {
        for (needs_opposite, text) in FILES {
            for line in text.lines() {
                let entry = Entry::parse(line).unwrap();
                let game = play(standard_game(needs_opposite), &entry.moves);
                assert_eq!(entry.margins.len(), search::children(&game, game.mover.unwrap()).len(), "{line}");
                assert_eq!(entry.to_string(), line);
            }
        }
    }
}
