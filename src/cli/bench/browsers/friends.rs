//! Two friends, who play game after game: a rematch, or a new room whose link one sends to the other.

use std::{convert::Infallible, sync::Arc};

use anyhow::Context;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};
use uuid::Uuid;

use super::{
    live_game::{load_chats, new_room, play_head_start, play_to_end},
    mix::Mix,
    shares::Share,
    tab::Tab,
    tally::Counted,
};
use crate::cli::bench::{
    context::next_slot,
    request_kind::Kind,
    summary::{Count, Timing},
};

struct Friends {
    mix: Arc<Mix>,
    /// When the next move is due. From the arrival on, no slot is skipped: a slow page or a broken game makes moves late.
    slot: Instant,
    has_arrived: bool,
}

/// After a fault, two new players take over the schedule.
pub(super) async fn play(mix: Arc<Mix>, began: Instant, phase: f64) {
    let slot = began + mix.run.interval.mul_f64(phase);
    let mut friends = Friends { mix, slot, has_arrived: false };
    loop {
        let Err(Counted) = friends.play_games().await;
        friends.mix.pause().await;
    }
}

/// At the end of the run.
impl Drop for Friends {
    fn drop(&mut self) {
        let run = &self.mix.run;
        if self.has_arrived && self.slot.elapsed() > run.interval {
            run.metrics.count(Count::StalledGames);
            run.metrics.time(Timing::Move, self.slot.elapsed());
        }
    }
}

impl Friends {
    async fn play_games(&mut self) -> Result<Infallible, Counted> {
        let mix = &self.mix;
        let metrics = &mix.run.metrics;
        let mut arrived = Box::pin(arrive(mix)).await;
        let mut playing = arrived.is_ok().then(|| metrics.playing());
        if !self.has_arrived {
            metrics.arrive();
            let everyone = mix.all_have_arrived.cancelled();
            match &mut arrived {
                // A socket that breaks meanwhile is counted at the first move.
                Ok([first, second]) => drop(first.listen_during(second.listen_during(everyone)).await),
                Err(Counted) => everyone.await,
            }
            self.slot = next_slot(self.slot, mix.run.interval);
            self.has_arrived = true;
        }
        let mut tabs = arrived?;
        loop {
            play_to_end(mix, Kind::Move, &mut tabs, &mut self.slot).await?;
            drop(playing);
            metrics.count(Count::FinishedGames);
            Box::pin(next_game(mix, &mut tabs, self.slot - mix.run.interval / 2)).await?;
            playing = Some(metrics.playing());
        }
    }
}

fn room_for_friend(mix: &Mix) -> Value {
    let mut room = new_room(mix);
    room["public"] = json!(mix.shares.is_due(Share::Public));
    room
}

async fn arrive(mix: &Arc<Mix>) -> Result<[Tab; 2], Counted> {
    let _permit = mix.run.connecting.acquire().await;
    let (mut host, mut guest) = tokio::try_join!(Tab::of_regular(mix), Tab::of_regular(mix))?;
    host.open_room(room_for_friend(mix)).await?;
    guest.go_to_room(Instant::now(), host.room).await?;
    // A player in mid-game has none left, and everyone's together would take more files than the run does.
    host.browser.connections.close_resting();
    guest.browser.connections.close_resting();
    let mut tabs = [host, guest];
    play_head_start(mix, &mut tabs).await?;
    Ok(tabs)
}

async fn next_game(mix: &Arc<Mix>, tabs: &mut [Tab; 2], due: Instant) -> Result<(), Counted> {
    let [first, second] = &mut *tabs;
    let rest = async { first.listen_during(second.listen_during(sleep_until(due))).await? };
    rest.await.map_err(|error: anyhow::Error| mix.tally.fault(Kind::Socket, &error))?;
    if mix.shares.is_due(Share::Replay) {
        mix.spawn(Arc::clone(&first.browser).show_replay(due, first.room));
    }
    if mix.shares.is_due(Share::Rematch) {
        let room = mix.timed(Kind::Rematch, due, agree_on_rematch(first, second)).await?;
        let now = Instant::now();
        tokio::try_join!(first.go_to_room(now, room), second.go_to_room(now, room))?;
    } else {
        // They take turns to invite.
        std::mem::swap(first, second);
        Box::pin(invite(mix, first, second, due)).await?;
    }
    mix.run.metrics.time(Timing::Opening, due.elapsed());
    load_chats(tabs).await
}

async fn agree_on_rematch(first: &mut Tab, second: &mut Tab) -> anyhow::Result<Uuid> {
    first.send(json!({"type": "offer", "kind": "rematch"})).await?;
    first.listen_during(second.wait_for(|tab| !tab.state.offers.is_empty())).await??;
    second.send(json!({"type": "accept", "kind": "rematch"})).await?;
    second.listen_during(first.wait_for(|tab| tab.state.rematch.is_some())).await??;
    first.state.rematch.context("the rematch has no room")
}

/// The link opens in a new tab, which takes the place of the guest's old one.
async fn invite(mix: &Arc<Mix>, host: &mut Tab, guest: &mut Tab, due: Instant) -> Result<(), Counted> {
    host.start_game(due, room_for_friend(mix)).await?;
    let new_tab = match mix.shares.is_due(Share::Newcomer) {
        true => Box::pin(Tab::of_first_visit(mix, Instant::now(), host.room)).await?,
        false => Box::pin(Tab::of_return_visit(&guest.browser, Instant::now(), host.room)).await?,
    };
    mix.spawn(std::mem::replace(guest, new_tab).close());
    Ok(())
}
