//! A player who plays game after game against a built-in bot.

use std::{convert::Infallible, sync::Arc};

use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};

use super::{
    live_game::{moves_so_far, new_room},
    mix::Mix,
    shares::{BOT_GAME_PACE, BOT_LEVELS},
    tab::Tab,
    tally::Counted,
};
use crate::{
    cli::bench::{context::next_slot, request_kind::Kind},
    rules::Seat,
};

pub(super) async fn play(mix: Arc<Mix>, index: usize, began: Instant, phase: f64) {
    let mut room = new_room(&mix);
    room["bot"] = json!(BOT_LEVELS[index % BOT_LEVELS.len()]);
    let first_slot = began + (mix.run.interval * BOT_GAME_PACE).mul_f64(phase);
    loop {
        let Err(Counted) = play_games(&mix, &room, first_slot).await;
        mix.pause().await;
    }
}

async fn play_games(mix: &Arc<Mix>, room: &Value, first_slot: Instant) -> Result<Infallible, Counted> {
    let pace = mix.run.interval * BOT_GAME_PACE;
    let mut tab = Box::pin(arrive(mix, room.clone())).await?;
    let mut slot = next_slot(first_slot, pace);
    loop {
        while !tab.state.is_over() {
            mix.timed(Kind::BotAnswer, slot, play_move(&mut tab, slot)).await?;
            slot += pace;
        }
        Box::pin(tab.start_game(Instant::now(), room.clone())).await?;
    }
}

async fn arrive(mix: &Arc<Mix>, mut room: Value) -> Result<Tab, Counted> {
    let _permit = mix.run.connecting.acquire().await;
    let mut tab = Tab::of_regular(mix).await?;
    room["moves"] = json!(moves_so_far());
    tab.open_room(room).await?;
    Ok(tab)
}

/// Moves when it is due, and returns once the player is to move again, or the game is over.
async fn play_move(tab: &mut Tab, due: Instant) -> anyhow::Result<()> {
    tab.listen_during(sleep_until(due)).await?;
    let (turn, command) = (tab.state.turn, tab.state.random_move()?);
    tab.send(command).await?;
    tab.wait_for(move |tab| tab.state.is_over() || (tab.state.turn > turn && tab.state.to_move == [Seat::First])).await
}
