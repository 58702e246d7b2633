//! What makes the limits on stored counts exact: lock the player, count, add, and unlock only after the commit.
//!
//! A player's requests queue in this process, so however many they send, they take one database connection. On Postgres
//! the transaction also locks the player's row, which holds back other nodes.

use std::time::Duration;

use uuid::Uuid;

use crate::{
    domain::bots::bot_level,
    store::{Seating, Store, Tx, database_is_down},
    support::keyed_lock::{KeyGuard, KeyedLock},
    wire::{Code, Problem},
};

/// The longest that a request waits for the same player's earlier ones.
const LOCK_WAIT: Duration = Duration::from_secs(10);

pub(crate) type PlayerGuard = KeyGuard<Uuid>;

#[derive(Default)]
pub(crate) struct PlayerLocks(KeyedLock<Uuid>);

impl PlayerLocks {
    /// Locks these players on this node only. Built-in bots have no limits, and are never locked.
    pub(crate) async fn lock(&self, players: &[Uuid]) -> Result<PlayerGuard, Problem> {
        let people = players.iter().copied().filter(|player| bot_level(*player).is_none()).collect();
        tokio::time::timeout(LOCK_WAIT, self.0.lock(people)).await.map_err(|_| database_is_down())
    }

    /// Locks these players on every node, and begins a transaction. Keep the guard until it has ended.
    pub(crate) async fn begin(&self, store: &Store, players: &[Uuid]) -> Result<(PlayerGuard, Tx), Problem> {
        let guard = self.lock(players).await?;
        let mut tx = store.begin().await?;
        tx.lock_players(players).await?;
        Ok((guard, tx))
    }

    /// For a player's own rows. One who is leaving is refused, so that none is written after theirs have gone.
    pub(crate) async fn begin_unless_barred(&self, store: &Store, player: Uuid) -> Result<(PlayerGuard, Tx), Problem> {
        let (guard, mut tx) = self.begin(store, &[player]).await?;
        if tx.is_barred(Seating::alone(player)).await? {
            return Err(Code::Forbidden.because("this player is banned, or is being deleted or merged"));
        }
        Ok((guard, tx))
    }
}
