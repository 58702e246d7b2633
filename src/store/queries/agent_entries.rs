//! Agents as entrants: who can be entered, who wrote them, and which organisers they refuse.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use super::players::{PLAYER, SecretHash};
use crate::{
    store::db::{Row, Sql, Store, StoreError, Tx, sql},
    support::time::Millis,
    wire::Player,
};

const AGENTS: &str = "SELECT p.id, p.name, p.kind FROM agents a JOIN players p ON p.id = a.player WHERE ";
const IDS_PER_QUERY: usize = 1000;

fn refusing(organiser: Uuid, agents: &[Uuid]) -> Sql {
    let query = sql("SELECT agent FROM agent_refusals WHERE organiser = $1 AND agent IN ").bind(organiser);
    query.push_list(agents.iter().copied())
}

fn players(rows: &[Row]) -> Result<Vec<Player>, StoreError> {
    rows.iter().map(|row| PLAYER.read(row)).collect()
}

impl Store {
    pub(crate) async fn agent_by_token(&self, token: &SecretHash) -> Result<Option<Player>, StoreError> {
        Ok(players(&self.fetch(sql(AGENTS).push_bind("a.token_hash = ", &token[..])).await?)?.pop())
    }

    /// Those that are not banned, oldest first: among these ids, or among all.
    pub(crate) async fn agents_to_enter(&self, among: Option<&[Uuid]>, limit: u32) -> Result<Vec<Player>, StoreError> {
        let mut query = sql(AGENTS).push("p.banned_at IS NULL");
        if let Some(ids) = among {
            query = query.push(" AND p.id IN ").push_list(ids.iter().copied());
        }
        players(&self.fetch(query.push_bind(" ORDER BY p.created_at, p.id LIMIT ", limit)).await?)
    }

    /// The same, among those that are connected to any node.
    pub(crate) async fn connected_agents_to_enter(&self, limit: u32) -> Result<Vec<Player>, StoreError> {
        let connected = "p.banned_at IS NULL AND p.id IN (SELECT player FROM agent_connections WHERE expires_at > $1) \
                         ORDER BY p.created_at, p.id LIMIT $2";
        players(&self.fetch(sql(AGENTS).push(connected).bind(self.now()).bind(limit)).await?)
    }

    /// Players who are no agents are left out.
    pub(crate) async fn agent_authors(&self, ids: &[Uuid]) -> Result<HashMap<Uuid, String>, StoreError> {
        let mut authors = HashMap::new();
        for ids in ids.chunks(IDS_PER_QUERY) {
            let query = sql("SELECT player, authors FROM agents WHERE player IN ").push_list(ids.iter().copied());
            for row in self.fetch(query).await? {
                authors.insert(row.get::<Uuid>("player")?, row.get::<String>("authors")?);
            }
        }
        Ok(authors)
    }

    /// Those of these agents that the organiser may not enter.
    pub(crate) async fn agents_refusing(&self, organiser: Uuid, agents: &[Uuid]) -> Result<HashSet<Uuid>, StoreError> {
        self.fetch(refusing(organiser, agents)).await?.iter().map(|row| row.get("agent")).collect()
    }

    /// The latest first.
    pub(crate) async fn refused_organisers(&self, agent: Uuid, limit: u32) -> Result<Vec<Player>, StoreError> {
        let query = "SELECT p.id, p.name, p.kind FROM agent_refusals r JOIN players p ON p.id = r.organiser \
                     WHERE r.agent = $1 ORDER BY r.created_at DESC, p.id LIMIT $2";
        players(&self.fetch(sql(query).bind(agent).bind(limit)).await?)
    }

    pub(crate) async fn add_refusal(&self, agent: Uuid, organiser: Uuid, now: Millis) -> Result<(), StoreError> {
        let insert =
            "INSERT INTO agent_refusals (agent, organiser, created_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        self.execute(sql(insert).bind(agent).bind(organiser).bind(now)).await.map(drop)
    }

    pub(crate) async fn remove_refusal(&self, agent: Uuid, organiser: Uuid) -> Result<(), StoreError> {
        let delete = sql("DELETE FROM agent_refusals WHERE agent = $1 AND organiser = $2");
        self.execute(delete.bind(agent).bind(organiser)).await.map(drop)
    }
}

impl Tx {
    pub(crate) async fn is_any_refusing(&mut self, organiser: Uuid, agents: &[Uuid]) -> Result<bool, StoreError> {
        Ok(!self.fetch(refusing(organiser, agents)).await?.is_empty())
    }

    /// An organiser can't shed a refusal by being merged into an account.
    pub(crate) async fn transfer_refusals(&mut self, guest: Uuid, heir: Uuid) -> Result<(), StoreError> {
        let copy = "INSERT INTO agent_refusals (agent, organiser, created_at) \
                    SELECT agent, $2, created_at FROM agent_refusals WHERE organiser = $1 ON CONFLICT DO NOTHING";
        self.execute(sql(copy).bind(guest).bind(heir)).await.map(drop)
    }
}
