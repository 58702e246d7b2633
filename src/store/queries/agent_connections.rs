//! Which agents of the Kalah Game Protocol are connected, on any node.

use std::collections::HashSet;

use uuid::Uuid;

use crate::store::db::{Store, StoreError, sql};

impl Store {
    /// Those of these agents that are connected and want games, whether or not they are busy.
    pub(crate) async fn connected_agents(&self, ids: &[Uuid]) -> Result<HashSet<Uuid>, StoreError> {
        let query = sql("SELECT player FROM agent_connections WHERE expires_at > $1 AND player IN ").bind(self.now());
        self.fetch(query.push_list(ids.iter().copied())).await?.iter().map(|row| row.get("player")).collect()
    }
}
