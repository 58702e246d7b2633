//! Every act of power.

use serde_json::Value;
use uuid::Uuid;

use crate::{
    domain::staff::Actor,
    store::db::{StoreError, Tx, name_of, sql, to_json},
    support::time::Millis,
    wire::AuditAction,
};

impl Tx {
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
