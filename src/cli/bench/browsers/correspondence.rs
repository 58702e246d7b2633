//! Two players by correspondence. Each opens the room when a push has told them to, moves, and closes the tab.

use std::{convert::Infallible, sync::Arc};

use serde_json::json;
use tokio::time::{Instant, sleep_until};
use uuid::Uuid;

use super::{
    browser::Browser,
    live_game::{moves_so_far, new_room},
    mix::Mix,
    shares::CORRESPONDENCE_PACE,
    tab::Tab,
    tally::Counted,
};
use crate::{
    cli::bench::{context::next_slot, request_kind::Kind},
    wire::Clock,
};

pub(super) async fn play(mix: Arc<Mix>, began: Instant, phase: f64) {
    let first_slot = began + (mix.run.interval * CORRESPONDENCE_PACE).mul_f64(phase);
    loop {
        let Err(Counted) = play_games(&mix, first_slot).await;
        mix.pause().await;
    }
}

async fn play_games(mix: &Arc<Mix>, first_slot: Instant) -> Result<Infallible, Counted> {
    let pace = mix.run.interval * CORRESPONDENCE_PACE;
    let permit = mix.run.connecting.acquire().await;
    let (mut mover, mut opponent) = (Browser::new(mix), Browser::new(mix));
    tokio::try_join!(mover.become_guest(), opponent.become_guest())?;
    let are_subscribed = mover.subscribe().await && opponent.subscribe().await;
    let pushes = mix.pushes.as_ref().filter(|_| are_subscribed);
    let mut room = Box::pin(open_game(mix, &mover, &opponent)).await?;
    drop(permit);

    let mut slot = next_slot(first_slot, pace);
    loop {
        sleep_until(slot).await;
        let mut tab = Box::pin(Tab::of_return_visit(&mover, slot, room)).await?;
        mover.load_chat(room).await?;
        let push = pushes.map(|pushes| pushes.next_push(opponent.player()));
        while tab.seat.is_some_and(|seat| tab.state.to_move.contains(&seat)) {
            mix.timed(Kind::CorrespondenceMove, Instant::now(), play_move(&mut tab)).await?;
        }
        let is_over = tab.state.is_over();
        tab.close().await;
        if let Some(push) = push {
            // Without it, the opponent looks in anyway.
            mix.timed(Kind::Push, Instant::now(), async { anyhow::Ok(push.await?) }).await.ok();
        }
        std::mem::swap(&mut mover, &mut opponent);
        if is_over {
            room = Box::pin(open_game(mix, &mover, &opponent)).await?;
        }
        slot += pace;
    }
}

/// The host is to move.
async fn open_game(mix: &Mix, host: &Arc<Browser>, guest: &Arc<Browser>) -> Result<Uuid, Counted> {
    let mut room = new_room(mix);
    room["clock"] = json!(Clock::correspondence(3));
    room["moves"] = json!(moves_so_far());
    let room = host.create(Kind::NewRoom, Instant::now(), "/rooms", room).await?;
    Tab::of_return_visit(guest, Instant::now(), room).await?.close().await;
    Ok(room)
}

async fn play_move(tab: &mut Tab) -> anyhow::Result<()> {
    let (turn, command) = (tab.state.turn, tab.state.random_move()?);
    tab.send(command).await?;
    tab.wait_for(move |tab| tab.state.turn > turn).await
}
