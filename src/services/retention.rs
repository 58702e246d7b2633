//! Deletes idle guests, aborted games and agents' games, if the host has said how long to keep them.

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, sleep};
use uuid::Uuid;

use super::{departures::Departures, settings::Settings};
use crate::{
    store::{Expiring, Store},
    support::{
        background::BackgroundTasks,
        time::{Millis, SECOND},
    },
    wire::Problem,
};

const CHECK_EVERY: Duration = Duration::from_secs(1);
/// A pass reads a whole table, so it runs every tenth of the time to keep, or this often.
const LONGEST_GAP: Duration = Duration::from_secs(24 * 3600);
/// After each page and each deletion, which leaves the database to moves.
const PAUSE: Duration = Duration::from_millis(10);

/// Games go first, since a guest whose only game has gone is idle.
const EXPIRING: [(Expiring, &str); 3] = [
    (Expiring::AbortedGames, "aborted games"),
    (Expiring::AgentGames, "agents' games"),
    (Expiring::IdleGuests, "idle guests"),
];

pub(crate) struct Retention {
    pub store: Store,
    pub settings: Arc<Settings>,
    pub departures: Arc<Departures>,
}

impl Retention {
    pub(crate) fn spawn_tasks(self, tasks: &mut BackgroundTasks) {
        tasks.spawn("retention", self.keep_deleting());
    }

    fn seconds_kept(&self, expiring: Expiring) -> Option<u32> {
        let settings = self.settings.current();
        match expiring {
            Expiring::AbortedGames => settings.keep_aborted_games_s,
            Expiring::AgentGames => settings.keep_agent_games_s,
            Expiring::IdleGuests => settings.keep_idle_guests_s,
        }
    }

    /// It is asked before each deletion, so a host who has mistyped a time can stop a pass.
    fn cutoff(&self, expiring: Expiring) -> Option<Millis> {
        self.seconds_kept(expiring).map(|seconds| self.store.now() - Millis::from(seconds) * SECOND)
    }

    async fn keep_deleting(self) {
        let mut last_passes = [None::<(u32, Instant)>; EXPIRING.len()];
        loop {
            for ((expiring, name), last_pass) in EXPIRING.into_iter().zip(&mut last_passes) {
                let Some(seconds) = self.seconds_kept(expiring) else { continue };
                let gap = LONGEST_GAP.min(Duration::from_secs(seconds.into()) / 10);
                if last_pass.is_some_and(|(then, at)| then == seconds && at.elapsed() < gap) {
                    continue;
                }
                *last_pass = Some((seconds, Instant::now()));
                match self.delete_expired(expiring).await {
                    Ok(0) => {}
                    Ok(count) => tracing::info!(count, "deleted {name}"),
                    Err(error) => tracing::warn!(%error, "can't delete {name}; the next pass will try again"),
                }
            }
            sleep(CHECK_EVERY).await;
        }
    }

    /// One pass over a whole table. Gives the number deleted.
    async fn delete_expired(&self, expiring: Expiring) -> Result<u64, Problem> {
        let mut deleted = 0;
        let mut next = Some((Millis::MIN, Uuid::nil()));
        while let Some((after, before)) = next.zip(self.cutoff(expiring)) {
            let page = self.store.expired(expiring, before, after).await?;
            for id in page.ids {
                let Some(before) = self.cutoff(expiring) else { break };
                let is_deleted = match expiring {
                    Expiring::AbortedGames | Expiring::AgentGames => self.delete_game(id, before).await?,
                    Expiring::IdleGuests => self.departures.delete_idle_guest(id, before).await?,
                };
                deleted += u64::from(is_deleted);
                sleep(PAUSE).await;
            }
            next = page.next;
            sleep(PAUSE).await;
        }
        Ok(deleted)
    }

    /// False if it stays: a damaged room waits for its repair, and a tournament's game is part of its standings.
    async fn delete_game(&self, id: Uuid, before: Millis) -> Result<bool, Problem> {
        let Some(Ok(room)) = self.store.rooms(&[id]).await?.pop() else { return Ok(false) };
        if room.settings.tournament.is_some() || room.changed_at >= before {
            return Ok(false);
        }
        self.store.delete_match(&room).await?;
        Ok(true)
    }
}
