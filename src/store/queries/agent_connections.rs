//! Which agents of the Kalah Game Protocol are connected, on any node.

use std::collections::HashSet;

use uuid::Uuid;

use crate::{
    store::db::{Store, StoreError, Tx, sql},
    support::time::{Millis, SECOND},
};

/// A connection that its node hasn't renewed for this long counts as gone.
const LEASE: Millis = 10 * SECOND;
const RENEWED_AT_ONCE: usize = 1000;

#[derive(Clone, Copy)]
pub(crate) struct AgentConnection {
    pub id: Uuid,
    pub player: Uuid,
    pub opened_at: Millis,
}

impl Store {
    /// Those of these agents that are connected and want games, whether or not they are busy.
    pub(crate) async fn connected_agents(&self, ids: &[Uuid]) -> Result<HashSet<Uuid>, StoreError> {
        let query = sql("SELECT player FROM agent_connections WHERE expires_at > $1 AND player IN ").bind(self.now());
        self.fetch(query.push_list(ids.iter().copied())).await?.iter().map(|row| row.get("player")).collect()
    }

    pub(crate) async fn add_agent_connection(&self, connection: AgentConnection) -> Result<(), StoreError> {
        let mut tx = self.begin().await?;
        tx.keep_agent_connection(connection, self.now()).await?;
        tx.commit().await
    }

    pub(crate) async fn renew_agent_connections(&self, ids: &[Uuid]) -> Result<(), StoreError> {
        for ids in ids.chunks(RENEWED_AT_ONCE) {
            let update = sql("UPDATE agent_connections SET expires_at = $1 WHERE id IN ").bind(self.now() + LEASE);
            self.execute(update.push_list(ids.iter().copied())).await?;
        }
        Ok(())
    }

    pub(crate) async fn remove_agent_connection(&self, id: Uuid) -> Result<(), StoreError> {
        self.execute(sql("DELETE FROM agent_connections WHERE id = $1").bind(id)).await.map(drop)
    }

    /// The agent's unfinished tournament games. They all belong to its newest connection, so an older one gets none.
    pub(crate) async fn tournament_rooms_of(&self, connection: AgentConnection) -> Result<Vec<Uuid>, StoreError> {
        let query = "SELECT b.room FROM rooms r JOIN tournament_boards b ON b.room = r.id \
                     WHERE (r.player0 = $1 OR r.player1 = $1) AND NOT EXISTS (SELECT 1 FROM agent_connections c \
                     WHERE c.player = $1 AND c.expires_at > $2 AND (c.opened_at, c.id) > ($3, $4))";
        let query = sql(query).bind(connection.player).bind(self.now()).bind(connection.opened_at).bind(connection.id);
        self.fetch(query).await?.iter().map(|row| row.get("room")).collect()
    }
}

impl Tx {
    pub(super) async fn keep_agent_connection(
        &mut self,
        AgentConnection { id, player, opened_at }: AgentConnection,
        now: Millis,
    ) -> Result<(), StoreError> {
        let upsert = "INSERT INTO agent_connections (id, player, opened_at, expires_at) VALUES ($1, $2, $3, $4) \
                      ON CONFLICT (id) DO UPDATE SET player = excluded.player, opened_at = excluded.opened_at, \
                      expires_at = excluded.expires_at";
        self.execute(sql(upsert).bind(id).bind(player).bind(opened_at).bind(now + LEASE)).await.map(drop)
    }
}
