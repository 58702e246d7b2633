//! Games like those that people play, to choose the book's positions and to measure analysis.

use std::ops::RangeInclusive;

use rand::{RngExt, SeedableRng};

use crate::{
    engine::{Bot, Level, Rng, Tables, search::Node},
    rules::{Game, Move, Seat, Variant, games::kalah::Kalah},
};

const LEVELS: RangeInclusive<u8> = 3..=6;

/// Each position of a game between two bots, and the move that was played in it. The seed picks their levels.
pub(super) fn bot_game(mut game: Kalah, seed: u64) -> impl Iterator<Item = (Kalah, Move)> {
    let mut rng = Rng::seed_from_u64(seed);
    let mut bots = Seat::each(|_| {
        let level = Level::new(rng.random_range(LEVELS)).expect("these levels exist");
        Bot::new(level, &Tables::none(), rng.random())
    });
    std::iter::from_fn(move || {
        let seat = game.mover?;
        let mv = bots[seat].choose(&Game(Variant::Kalah(game)), seat, None)?;
        let before = game;
        game = game.after(seat, mv);
        Some((before, mv))
    })
}
