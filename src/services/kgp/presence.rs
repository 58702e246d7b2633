//! Telling all nodes which agents are connected to this one.

use std::time::Duration;

use uuid::Uuid;

use super::Agents;
use crate::store::{AgentConnection, StoreError};

const RENEW_EVERY: Duration = Duration::from_secs(3);

/// One connection's row. It is renewed for as long as this lives.
pub(super) struct Presence<'a> {
    agents: &'a Agents,
    id: Uuid,
    is_stored: bool,
}

impl<'a> Presence<'a> {
    pub fn new(agents: &'a Agents) -> Presence<'a> {
        Presence { agents, id: Uuid::new_v4(), is_stored: false }
    }

    pub async fn announce(&mut self, player: Uuid) -> Result<AgentConnection, StoreError> {
        let connection = AgentConnection { id: self.id, player, opened_at: self.agents.store.now() };
        self.is_stored = true;
        self.agents.connections.lock().insert(self.id);
        self.agents.store.add_agent_connection(connection).await.map(|()| connection)
    }

    /// If this fails, the row expires.
    pub async fn withdraw(self) {
        if self.is_stored {
            self.agents.store.remove_agent_connection(self.id).await.ok();
        }
    }
}

impl Drop for Presence<'_> {
    fn drop(&mut self) {
        self.agents.connections.lock().remove(&self.id);
    }
}

impl Agents {
    pub(super) async fn keep_renewing_connections(self) {
        loop {
            tokio::time::sleep(RENEW_EVERY).await;
            let ids = Vec::from_iter(self.connections.lock().iter().copied());
            self.store.renew_agent_connections(&ids).await.ok();
        }
    }
}
