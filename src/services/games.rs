//! The games that this server offers.

use crate::{
    engine::catalog,
    rules::GameKind,
    wire::{GameList, GameOffer},
};

pub(crate) fn list() -> GameList {
    let offer = |&game: &GameKind| GameOffer {
        game,
        options: game.options().to_vec(),
        opt_in_options: game.opt_in_options().to_vec(),
        puzzles: catalog::has_puzzles(game),
    };
    GameList { games: GameKind::ALL.iter().map(offer).collect() }
}
