//! A game between two tabs on a live clock, with one move due in each slot of its schedule.

use std::sync::Arc;

use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};

use super::{
    mix::Mix,
    shares::Share,
    tab::{RoomState, Tab},
    tally::Counted,
};
use crate::{
    cli::bench::{request_kind::Kind, summary::Timing},
    rules::{Game, GameKind, Move, Seat, SeatMove, Setup},
};

/// The body of `POST /rooms`. The caller moves first.
pub(super) fn new_room(mix: &Mix) -> Value {
    json!({"game": "kalah", "seat": 0, "clock": mix.clock})
}

/// The first moves of a random game, up to any turn of the first seat. Without such a head start, all the games
/// of a run would end at about the same time.
pub(super) fn moves_so_far() -> Vec<SeatMove> {
    let mut game = Game::new(&Setup::new(GameKind::Kalah)).expect("the standard game is valid");
    let mut moves = Vec::new();
    while let Some(seat) = Seat::BOTH.into_iter().find(|seat| game.is_to_move(*seat)) {
        let chosen = *Vec::from_iter(game.legal(seat)).choose(&mut rand::rng()).expect("a seat to move has a move");
        game.play(seat, chosen).expect("the move is legal");
        moves.push(SeatMove::new(seat, chosen));
    }
    let first_seats = Vec::from_iter((0..moves.len()).filter(|ply| moves[*ply].seat == Seat::First));
    moves.truncate(first_seats.choose(&mut rand::rng()).copied().unwrap_or(0));
    moves
}

/// Either tab may have read further than the other.
fn latest([first, second]: &[Tab; 2]) -> &RoomState {
    if first.state.seq > second.state.seq { &first.state } else { &second.state }
}

pub(super) async fn load_chats([first, second]: &[Tab; 2]) -> Result<(), Counted> {
    tokio::try_join!(first.browser.load_chat(first.room), second.browser.load_chat(second.room)).map(drop)
}

/// Plays a part of the game at full speed. A room that began with given moves would pass them on to its rematch.
pub(super) async fn play_head_start(mix: &Mix, tabs: &mut [Tab; 2]) -> Result<(), Counted> {
    skip_moves(tabs, true).await?;
    for SeatMove { mv, .. } in moves_so_far() {
        let now = Instant::now();
        mix.timed(Kind::Move, now, play_move(tabs, now, Some(mv))).await?;
    }
    Ok(())
}

/// `slot` advances by the interval however late a move is, so a stall is measured in full.
pub(super) async fn play_to_end(mix: &Mix, kind: Kind, tabs: &mut [Tab; 2], slot: &mut Instant) -> Result<(), Counted> {
    skip_moves(tabs, true).await?;
    while !latest(tabs).is_over() {
        mix.timed(kind, *slot, play_move(tabs, *slot, None)).await?;
        if kind == Kind::Move {
            mix.run.metrics.time(Timing::Move, slot.elapsed());
        }
        if mix.shares.is_due(Share::Chat) {
            let [author, opponent] = tabs.each_ref().map(|tab| Arc::clone(&tab.browser));
            mix.spawn(author.chat(*slot + mix.run.interval / 2, tabs[0].room, opponent));
        }
        *slot += mix.run.interval;
    }
    skip_moves(tabs, false).await
}

async fn skip_moves([first, second]: &mut [Tab; 2], is_playing: bool) -> Result<(), Counted> {
    first.skip_moves(is_playing).await?;
    second.skip_moves(is_playing).await
}

/// Plays `chosen`, or else any move, when it is due. Returns once the opponent has seen the move.
async fn play_move(tabs: &mut [Tab; 2], due: Instant, chosen: Option<Move>) -> anyhow::Result<()> {
    let [first, second] = &mut *tabs;
    first.listen_during(second.listen_during(sleep_until(due))).await??;

    let state = latest(tabs);
    let (turn, seat) = (state.turn, state.to_move.first().copied());
    let command = chosen.map_or_else(|| state.random_move(), |mv| Ok(state.move_frame(mv)))?;
    let [first, second] = tabs;
    let (mover, opponent) = if first.seat == seat { (first, second) } else { (second, first) };
    mover.send(command).await?;
    mover.listen_during(opponent.wait_for(move |tab| tab.state.turn > turn)).await?
}
