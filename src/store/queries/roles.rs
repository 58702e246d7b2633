//! The accounts that have been appointed to something.

use uuid::Uuid;

use crate::{
    store::db::{Row, Sql, Store, StoreError, Tx, name_of, sql},
    support::time::Millis,
    wire::StaffRole,
};

fn role_query(player: Uuid) -> Sql {
    sql("SELECT role FROM roles WHERE player = $1").bind(player)
}

fn first_role(rows: &[Row]) -> Result<Option<StaffRole>, StoreError> {
    rows.first().map(|row| row.get_enum("role")).transpose()
}

impl Store {
    pub(crate) async fn role_of(&self, player: Uuid) -> Result<Option<StaffRole>, StoreError> {
        first_role(&self.fetch(role_query(player)).await?)
    }
}

impl Tx {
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
