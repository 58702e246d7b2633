//! What an entry will add to the database. It is charged in advance, since a tournament runs by itself once it has
//! begun, and no budget may stop it.

use std::cell::LazyCell;

use rand::seq::IteratorRandom;

use crate::{
    domain::{
        bots::bot_level,
        room::Room,
        tournament::{ARENA_GAME_EVERY, Entrant, MOST_ENTRANTS, TournamentSettings, TournamentState},
    },
    rules::{Game, Seat, Setup},
    services::storage_budget::{EVENT_BYTES, ROOM_BYTES, ROW_BYTES},
    support::time::MINUTE,
    wire::Format,
};

/// The bytes for the entrants from the place `first` on. People's moves are charged to them as they are played.
pub(super) fn bytes_of_entries(tournament: &TournamentState, first: usize) -> u64 {
    bytes_under(&tournament.settings, &tournament.entrants, first)
}

/// What the entries cost beyond what they did under the old settings.
pub(super) fn bytes_of_change(tournament: &TournamentState, old: &TournamentSettings) -> u64 {
    let new = &tournament.settings;
    let length = |settings: &TournamentSettings| {
        (settings.format, settings.rounds, settings.minutes, settings.games_per_pairing)
    };
    if length(new) == length(old) && new.setup == old.setup && new.later_boards == old.later_boards {
        return 0;
    }
    bytes_of_entries(tournament, 0).saturating_sub(bytes_under(old, &tournament.entrants, 0))
}

/// Nobody can say in advance how many games a person will play in an arena, so those are charged as they open.
pub(super) fn bytes_of_openings(tournament: &TournamentState, opened: &[Room]) -> u64 {
    let has_person = |room: &&Room| Seat::BOTH.into_iter().any(|seat| room.bot_in(seat).is_none());
    match tournament.settings.format {
        Format::Arena => opened.iter().filter(has_person).count() as u64 * ROOM_BYTES,
        _ => 0,
    }
}

/// An entry in a series pays for every board that is still to come.
fn bytes_under(settings: &TournamentSettings, entrants: &[Entrant], first: usize) -> u64 {
    let later = settings.later_boards.iter().map(|size| size.applied_to(&settings.setup));
    let setups = std::iter::once(settings.setup.clone()).chain(later);
    setups.map(|setup| bytes_on_board(settings, &setup, entrants, first)).sum()
}

fn bytes_on_board(settings: &TournamentSettings, setup: &Setup, entrants: &[Entrant], first: usize) -> u64 {
    let moves_in_a_game = LazyCell::new(|| moves_in_a_random_game(setup));
    let arena_games_a_minute = (MINUTE / ARENA_GAME_EVERY) as u32;
    let entries = entrants.iter().zip(0..).skip(first).map(|(entrant, earlier_entrants)| {
        let is_builtin_bot = bot_level(entrant.player.id).is_some();
        let pairings = match settings.format {
            Format::RoundRobin => earlier_entrants,
            Format::Swiss => settings.rounds.unwrap_or(MOST_ENTRANTS.ilog2() + 1).div_ceil(2),
            Format::Knockout => 1,
            Format::Arena if is_builtin_bot => settings.minutes.unwrap_or(0) * arena_games_a_minute / 2,
            Format::Arena => 0,
        };
        let moves = if is_builtin_bot { *moves_in_a_game } else { 0 };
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
