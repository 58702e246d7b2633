//! Every act of power.

use serde_json::Value;
use uuid::Uuid;

use super::players::PlayerColumns;
use crate::{
    domain::staff::Actor,
    store::db::{Row, Store, StoreError, Tx, name_of, sql, to_json},
    support::time::{Calendar, Millis},
    wire::{AuditAction, AuditEntry},
};

const ENTRIES: &str = "SELECT l.at, l.id, l.action, l.details, l.actor, a.name AS actor_name, a.kind AS actor_kind, \
    l.subject, s.name AS subject_name, s.kind AS subject_kind FROM audit_log l \
    LEFT JOIN players a ON a.id = l.actor LEFT JOIN players s ON s.id = l.subject WHERE (l.at, l.id) < ($1, $2)";
const ACTOR: PlayerColumns = PlayerColumns { id: "actor", name: "actor_name", kind: "actor_kind" };
const SUBJECT: PlayerColumns = PlayerColumns { id: "subject", name: "subject_name", kind: "subject_kind" };

pub(crate) struct AuditRow {
    pub at: Millis,
    pub entry: AuditEntry,
}

fn audit_row(row: &Row, calendar: &Calendar) -> Result<AuditRow, StoreError> {
    let at = row.get("at")?;
    let details = serde_json::from_str(row.get("details")?);
    let entry = AuditEntry {
        id: row.get("id")?,
        at: calendar.timestamp(at),
        actor: ACTOR.read_optional(row)?,
        action: row.get_enum("action")?,
        subject: row.get("subject")?,
        player: SUBJECT.read_optional(row)?,
        details: details.map_err(|_| StoreError::Unknown("the details of an act in the audit log".to_owned()))?,
    };
    Ok(AuditRow { at, entry })
}

impl Store {
    /// Newest first, by keyset paging from before a time and id.
    pub(crate) async fn audit_log(
        &self,
        only: Option<&[AuditAction]>,
        subject: Option<Uuid>,
        before: (Millis, Uuid),
        limit: u32,
    ) -> Result<Vec<AuditRow>, StoreError> {
        let mut query = sql(ENTRIES).bind(before.0).bind(before.1).push_some(" AND l.subject = ", subject);
        if let Some(actions) = only {
            query = query.push(" AND l.action IN ").push_list(actions.iter().map(name_of));
        }
        let rows = self.fetch(query.push_bind(" ORDER BY l.at DESC, l.id DESC LIMIT ", limit)).await?;
        rows.iter().map(|row| audit_row(row, &self.calendar())).collect()
    }
}

impl Tx {
    /// Only a rename's details hold a player's names.
    pub(super) async fn erase_audited_names(&mut self, player: Uuid) -> Result<(), StoreError> {
        let update = sql("UPDATE audit_log SET details = '{}' WHERE subject = $1 AND action = $2");
        self.execute(update.bind(player).bind(name_of(AuditAction::RenamePlayer))).await.map(drop)
    }

    /// Call it in the commit that does the act. `details` is an object, and holds no secret.
    pub(crate) async fn audit(
        &mut self,
        actor: Actor,
        action: AuditAction,
        subject: Option<Uuid>,
        details: Value,
        now: Millis,
    ) -> Result<(), StoreError> {
        let insert =
            sql("INSERT INTO audit_log (at, id, actor, action, subject, details) VALUES ($1, $2, $3, $4, $5, $6)");
        let insert = insert.bind(now).bind(Uuid::new_v4()).bind(actor.player).bind(name_of(action));
        self.execute(insert.bind(subject).bind(to_json(&details))).await.map(drop)
    }
}
