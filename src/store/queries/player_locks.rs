//! Locks on players' rows, which last until the commit. SQLite needs none, since it has one writer at a time.

use uuid::Uuid;

use crate::store::db::{StoreError, Tx, sql};

impl Tx {
    /// Makes other transactions that lock any of these players wait for this one. The check of a seating doesn't wait,
    /// so the journal can open a room meanwhile.
    pub(crate) async fn lock_players(&mut self, ids: &[Uuid]) -> Result<(), StoreError> {
        self.lock_player_rows(ids, " AND kind <> 'builtin'", "NO KEY UPDATE").await
    }

    /// Waits for the commits that are seating this player, and holds up any other.
    pub(super) async fn lock_against_seating(&mut self, player: Uuid) -> Result<(), StoreError> {
        self.lock_player_rows(&[player], "", "UPDATE").await
    }

    /// The same for those of these players who are still pupils. One who has an account may be a teacher, and those
    /// are locked before classes.
    pub(super) async fn lock_pupils_against_seating(&mut self, ids: &[Uuid]) -> Result<(), StoreError> {
        self.lock_player_rows(ids, " AND kind = 'pupil'", "UPDATE").await
    }

    /// In the order of their ids, so that two transactions can't deadlock.
    async fn lock_player_rows(
        &mut self,
        ids: &[Uuid],
        condition: &'static str,
        strength: &'static str,
    ) -> Result<(), StoreError> {
        if let Tx::Postgres(_) = self {
            let rows = sql("SELECT 1 FROM players WHERE id IN ").push_list(ids.iter().copied()).push(condition);
            self.fetch(rows.push(" ORDER BY id FOR ").push(strength)).await?;
        }
        Ok(())
    }
}
