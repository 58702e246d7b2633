//! The spectators, who all follow one table from game to game.

use std::sync::Arc;

use tokio::{sync::watch, time::Instant};
use uuid::Uuid;

use super::{
    Run,
    metrics::{Count, Timing},
};
use crate::client::{Client, Event, Room};

/// Where the watched game is.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub room: Uuid,
    /// The turn in which the last move was played, and when it was due.
    pub last_move: Option<(u32, Instant)>,
}

pub(super) async fn spectate(
    run: Arc<Run>,
    client: Client,
    mut stage: watch::Receiver<Option<Stage>>,
) -> anyhow::Result<()> {
    let follow_table = async {
        let mut has_arrived = false;
        loop {
            let Ok(Some(Stage { room, .. })) = stage.wait_for(Option::is_some).await.map(|stage| *stage) else {
                return;
            };
            let permit = run.arriving.acquire().await;
            let entered = client.watch(room).await;
            drop(permit);
            if !std::mem::replace(&mut has_arrived, true) {
                run.tally.arrive();
            }
            match entered {
                Ok(room) => follow_game(&run, room, &stage).await,
                Err(_) => run.tally.count(Count::RefusedSpectators),
            }
            stage.changed().await.ok();
        }
    };
    run.stop.run_until_cancelled(follow_table).await;
    // Only the end of the run ends a task without an error.
    run.stop.cancelled().await;
    Ok(())
}

async fn follow_game(run: &Run, mut room: Room, stage: &watch::Receiver<Option<Stage>>) {
    let mut seen_turn = None;
    while let Ok(event) = room.next().await {
        let Event::State(state) = event else { continue };
        let is_move = seen_turn.replace(state.turn).is_some_and(|seen| seen < state.turn);
        let last_move = stage.borrow().filter(|stage| stage.room == room.id()).and_then(|stage| stage.last_move);
        if let Some((turn, due)) = last_move.filter(|_| is_move) {
            // A spectator who lags is shown an earlier move, which was due that many slots before.
            let behind = (turn + 1).saturating_sub(state.turn);
            run.tally.time(Timing::Spectator, (Instant::now() + run.interval * behind).saturating_duration_since(due));
        }
        if state.result.is_some() {
            return;
        }
    }
}
