//! What accounts' names look like, so that no new name can pass for one.

use uuid::Uuid;

use super::advisory_locks::AdvisoryLock;
use crate::{
    domain::names::skeletons,
    store::db::{Store, StoreError, Tx, Value, sql},
};

const FILLED_AT_ONCE: u32 = 200;
const INSERT: &str = "INSERT INTO name_skeletons (skeleton, player) {rows} ON CONFLICT DO NOTHING";

fn skeleton_rows(player: Uuid, name: &str) -> [[Value; 2]; 4] {
    skeletons(name).map(|skeleton| [skeleton.into(), player.into()])
}

impl Store {
    pub(crate) async fn looks_like_an_account(&self, name: &str) -> Result<bool, StoreError> {
        let query = sql("SELECT 1 FROM name_skeletons WHERE skeleton IN ").push_list(skeletons(name)).push(" LIMIT 1");
        Ok(!self.fetch(query).await?.is_empty())
    }

    /// For accounts that an older version made. If a page is damaged, the rest go without.
    pub(crate) async fn fill_in_skeletons(&self) -> Result<(), StoreError> {
        let mut after = Uuid::nil();
        loop {
            match self.fill_in_skeletons_after(after).await {
                Ok(Some(last)) => after = last,
                Err(error) if !error.is_damage() => return Err(error),
                _ => return Ok(()),
            }
        }
    }

    async fn fill_in_skeletons_after(&self, after: Uuid) -> Result<Option<Uuid>, StoreError> {
        let query = "SELECT a.player, (SELECT name FROM players WHERE id = a.player) AS name FROM accounts a \
                     WHERE a.player > $1 AND NOT EXISTS (SELECT 1 FROM name_skeletons s WHERE s.player = a.player) \
                     ORDER BY a.player LIMIT $2";
        let accounts = self.fetch(sql(query).bind(after).bind(FILLED_AT_ONCE)).await?;
        let Some(last) = accounts.last() else { return Ok(None) };
        let mut rows = Vec::new();
        for account in &accounts {
            rows.extend(skeleton_rows(account.get("player")?, account.get::<Option<&str>>("name")?.unwrap_or("")));
        }
        let mut tx = self.begin().await?;
        tx.execute_rows(INSERT, rows).await?;
        tx.commit().await?;
        last.get("player").map(Some)
    }
}

impl Tx {
    /// Claims the look of the name that this account has in this transaction. False if it is another's. An account
    /// keeps a look that it shares from before the rule.
    pub(super) async fn claim_skeletons(&mut self, player: Uuid) -> Result<bool, StoreError> {
        // No unique index can settle a race, since older accounts may clash.
        self.take_advisory_lock(AdvisoryLock::Names).await?;
        let named = self.fetch(sql("SELECT name FROM players WHERE id = $1").bind(player)).await?;
        let Some(name) = named.first().map(|row| row.get::<String>("name")).transpose()? else { return Ok(false) };
        let others = "SELECT 1 FROM name_skeletons WHERE skeleton NOT IN \
                      (SELECT skeleton FROM name_skeletons WHERE player = $1) AND skeleton IN ";
        if !self.fetch(sql(others).bind(player).push_list(skeletons(&name))).await?.is_empty() {
            return Ok(false);
        }
        self.execute(sql("DELETE FROM name_skeletons WHERE player = $1").bind(player)).await?;
        self.execute_rows(INSERT, skeleton_rows(player, &name).into()).await.map(|_| true)
    }
}
