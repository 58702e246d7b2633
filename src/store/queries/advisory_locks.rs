//! Postgres's advisory locks, which last until the commit. SQLite needs none, since it has one writer at a time.

use crate::store::db::{StoreError, Tx, sql};

/// The numbers are the locks' keys, which nodes of different releases must agree on.
pub(super) enum AdvisoryLock {
    Feed = 0x6665_6564,
    Names = 0x6e61_6d65,
    Roles = 0x726f_6c65,
}

impl Tx {
    pub(super) async fn take_advisory_lock(&mut self, lock: AdvisoryLock) -> Result<(), StoreError> {
        if let Tx::Postgres(_) = self {
            self.execute(sql("SELECT pg_advisory_xact_lock($1)").bind(lock as i64)).await?;
        }
        Ok(())
    }
}
