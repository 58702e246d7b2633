//! The accounts that have been appointed to something.

use uuid::Uuid;

use super::advisory_locks::AdvisoryLock;
use crate::{
    store::db::{Row, Sql, Store, StoreError, Tx, name_of, sql},
    support::time::Millis,
    wire::StaffRole,
};

/// A player who is being deleted counts as banned.
const IN_FORCE: &str =
    "SELECT player, role FROM roles WHERE (SELECT banned_at FROM players WHERE id = player) IS NULL AND ";

fn role_query(player: Uuid) -> Sql {
    sql("SELECT role FROM roles WHERE player = $1").bind(player)
}

fn protecting_role_query(player: Uuid) -> Sql {
    sql("SELECT role FROM roles WHERE player = coalesce((SELECT owner FROM accounts WHERE player = $1), $1)")
        .bind(player)
}

fn first_role(rows: &[Row]) -> Result<Option<StaffRole>, StoreError> {
    rows.first().map(|row| row.get_enum("role")).transpose()
}

impl Store {
    pub(crate) async fn role_of(&self, player: Uuid) -> Result<Option<StaffRole>, StoreError> {
        first_role(&self.fetch(role_query(player)).await?)
    }

    /// None while the player is banned.
    pub(crate) async fn role_in_force(&self, player: Uuid) -> Result<Option<StaffRole>, StoreError> {
        first_role(&self.fetch(sql(IN_FORCE).push_bind("player = ", player)).await?)
    }

    /// The role that an actor must have power over: the player's own, or for a bot its owner's.
    pub(crate) async fn protecting_role(&self, player: Uuid) -> Result<Option<StaffRole>, StoreError> {
        first_role(&self.fetch(protecting_role_query(player)).await?)
    }
}

impl Tx {
    /// Holds back other changes to who is an administrator, until the commit. Lock any players before it.
    pub(crate) async fn lock_roles(&mut self) -> Result<(), StoreError> {
        self.take_advisory_lock(AdvisoryLock::Roles).await
    }

    /// Up to two who are not banned, which tells none from one, and one from several.
    pub(crate) async fn some_administrators(&mut self) -> Result<Vec<Uuid>, StoreError> {
        let rows = self.fetch(sql(IN_FORCE).push("role = 'administrator' LIMIT 2")).await?;
        rows.iter().map(|row| row.get("player")).collect()
    }

    pub(crate) async fn protecting_role(&mut self, player: Uuid) -> Result<Option<StaffRole>, StoreError> {
        first_role(&self.fetch(protecting_role_query(player)).await?)
    }

    pub(crate) async fn role_of(&mut self, player: Uuid) -> Result<Option<StaffRole>, StoreError> {
        first_role(&self.fetch(role_query(player)).await?)
    }

    pub(crate) async fn set_role(
        &mut self,
        player: Uuid,
        role: Option<StaffRole>,
        now: Millis,
    ) -> Result<(), StoreError> {
        self.execute(sql("DELETE FROM roles WHERE player = $1").bind(player)).await?;
        if let Some(role) = role {
            let insert = sql("INSERT INTO roles (player, role, appointed_at) VALUES ($1, $2, $3)");
            self.execute(insert.bind(player).bind(name_of(role)).bind(now)).await?;
        }
        Ok(())
    }
}
