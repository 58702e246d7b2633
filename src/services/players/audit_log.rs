//! Reading the audit log.

use serde_json::{Value, json};
use uuid::Uuid;

use super::Players;
use crate::{
    domain::staff::{ACTS_ON_PLAYERS, Actor},
    support::{
        paging::{cut_page, page_size, read_cursor, write_cursor},
        time::Millis,
    },
    wire::{AuditLog, Problem},
};

const NEWEST: (Millis, Uuid) = (Millis::MAX, Uuid::max());
const MOST_EXPORTED: u32 = 1000;

impl Players {
    pub(crate) async fn audit_log(
        &self,
        reader: Actor,
        subject: Option<Uuid>,
        limit: Option<u32>,
        cursor: Option<&str>,
    ) -> Result<AuditLog, Problem> {
        let size = page_size(limit)?;
        let before = cursor.map(read_cursor).transpose()?.unwrap_or(NEWEST);
        let mut rows = self.store.audit_log(reader.visible_acts().as_deref(), subject, before, size + 1).await?;
        let next = cut_page(&mut rows, size, |last| write_cursor((last.at, last.entry.id)));
        Ok(AuditLog { entries: rows.into_iter().map(|row| row.entry).collect(), next })
    }

    /// For a player's own export, which doesn't say who did them.
    pub(super) async fn acts_done_to(&self, player: Uuid) -> Result<Vec<Value>, Problem> {
        let rows = self.store.audit_log(Some(&ACTS_ON_PLAYERS), Some(player), NEWEST, MOST_EXPORTED).await?;
        let entries = rows.into_iter().map(|row| row.entry);
        Ok(entries.map(|entry| json!({"at": entry.at, "action": entry.action, "details": entry.details})).collect())
    }
}
