//! Simulated spectators, who all follow one pair of players from game to game.

use std::sync::Arc;

use tokio::{sync::watch, time::Instant};
use uuid::Uuid;

use super::{
    context::RunContext,
    summary::{Count, Timing},
};
use crate::client::{Client, Event, Room};

/// The game that the spectators watch.
#[derive(Clone, Copy)]
pub(super) struct WatchedGame {
    pub room: Uuid,
    /// The turn in which the last move was played, and when it was due.
    pub last_move: Option<(u32, Instant)>,
}

pub(super) async fn spectate(
    run: Arc<RunContext>,
    client: Client,
    mut watched: watch::Receiver<Option<WatchedGame>>,
) -> anyhow::Result<()> {
    let follow_pair = async {
        let mut has_arrived = false;
        loop {
            let Ok(Some(WatchedGame { room, .. })) = watched.wait_for(Option::is_some).await.map(|watched| *watched)
            else {
                return;
            };
            let permit = run.connecting.acquire().await;
            let entered = client.watch(room).await;
            drop(permit);
            if !std::mem::replace(&mut has_arrived, true) {
                run.metrics.arrive();
            }
            match entered {
                Ok(room) => follow_game(&run, room, &watched).await,
                Err(_) => run.metrics.count(Count::RefusedSpectators),
            }
            watched.changed().await.ok();
        }
    };
    run.stop.run_until_cancelled(follow_pair).await;
    // Only the end of the run ends a task without an error.
    run.stop.cancelled().await;
    Ok(())
}

async fn follow_game(run: &RunContext, mut room: Room, watched: &watch::Receiver<Option<WatchedGame>>) {
    let mut seen_turn = None;
    while let Ok(event) = room.next().await {
        let Event::State(state) = event else { continue };
        let is_move = seen_turn.replace(state.turn).is_some_and(|seen| seen < state.turn);
        let last_move =
            watched.borrow().filter(|watched| watched.room == room.id()).and_then(|watched| watched.last_move);
        if let Some((turn, due)) = last_move.filter(|_| is_move) {
            // A spectator who lags is shown an earlier move, which was due that many slots before.
            let behind = (turn + 1).saturating_sub(state.turn);
            run.metrics
                .time(Timing::Spectator, (Instant::now() + run.interval * behind).saturating_duration_since(due));
        }
        if state.result.is_some() {
            return;
        }
    }
}
