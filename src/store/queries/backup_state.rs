//! What all nodes know of their backups.

use crate::{
    store::db::{Store, StoreError, sql},
    support::time::Millis,
};

/// The latest attempt at a backup, which failed.
#[derive(Clone)]
pub(crate) struct FailedBackup {
    pub at: Millis,
    pub detail: String,
}

impl Store {
    /// What tells this database's backups from another's.
    pub(crate) async fn backup_tag(&self) -> Result<String, StoreError> {
        let row = self.fetch(sql("SELECT tag FROM backup_state")).await?.pop();
        row.ok_or_else(|| StoreError::Unknown("no row in backup_state".to_owned()))?.get("tag")
    }

    /// It expires, so that one from a node which has since stopped doesn't stay.
    pub(crate) async fn share_backup_failure(
        &self,
        failure: Option<FailedBackup>,
        expires_at: Millis,
    ) -> Result<(), StoreError> {
        let (at, detail) = failure.map(|failure| (failure.at, failure.detail)).unzip();
        let update = sql("UPDATE backup_state SET failed_at = $1, failure = $2, failure_expires_at = $3");
        self.execute(update.bind(at).bind(detail).bind(expires_at)).await.map(drop)
    }

    pub(crate) async fn shared_backup_failure(&self) -> Result<Option<FailedBackup>, StoreError> {
        let query = "SELECT failed_at, failure FROM backup_state WHERE failure IS NOT NULL AND failure_expires_at > $1";
        let Some(row) = self.fetch(sql(query).bind(self.now())).await?.pop() else { return Ok(None) };
        Ok(Some(FailedBackup { at: row.get("failed_at")?, detail: row.get("failure")? }))
    }
}
