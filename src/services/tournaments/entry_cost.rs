//! What an entry will add to the database. It is charged in advance, since a tournament runs by itself once it has
//! begun, and no budget may stop it.

use rand::seq::IteratorRandom;

use crate::{
    domain::{
        bots::bot_level,
        tournament::{MOST_ENTRANTS, TournamentState},
    },
    rules::{Game, Setup},
    services::storage_budget::{EVENT_BYTES, ROOM_BYTES, ROW_BYTES},
    wire::Format,
};

/// The bytes for the entrants from the place `first` on. People's moves are charged to them as they are played.
pub(super) fn bytes_of_entries(tournament: &TournamentState, first: usize) -> u64 {
    let settings = &tournament.settings;
    let entries = tournament.entrants.iter().zip(0..).skip(first).map(|(entrant, earlier_entrants)| {
        let pairings = match settings.format {
            Format::RoundRobin => earlier_entrants,
            Format::Swiss => settings.rounds.unwrap_or(MOST_ENTRANTS.ilog2() + 1).div_ceil(2),
            Format::Knockout => 1,
        };
        let moves = bot_level(entrant.player.id).map_or(0, |_| moves_in_a_random_game(&settings.setup));
        ROW_BYTES + u64::from(pairings * settings.games_per_pairing) * (ROOM_BYTES + moves * EVENT_BYTES)
    });
    entries.sum()
}

/// A game's length depends too much on its options for any fixed figure.
fn moves_in_a_random_game(setup: &Setup) -> u64 {
    let Ok(mut game) = Game::new(setup) else { return 0 };
    let play = || {
        let seat = game.to_move().next()?;
        let mv = game.legal(seat).choose(&mut rand::rng())?;
        game.play(seat, mv).ok()
    };
    std::iter::from_fn(play).count() as u64
}
