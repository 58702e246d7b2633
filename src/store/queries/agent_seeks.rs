//! The agents that wait for a game of free play, and who has met whom.

use uuid::Uuid;

use super::agent_connections::AgentConnection;
use crate::{
    domain::free_play::{AgentSeek, LastGame, Meeting, Meetings},
    store::db::{Row, Store, StoreError, Tx, sql},
    support::time::Millis,
};

fn seek(row: &Row) -> Result<AgentSeek, StoreError> {
    Ok(AgentSeek {
        id: row.get("id")?,
        player: row.get("player")?,
        posted_at: row.get("posted_at")?,
        due_at: row.get("expires_at")?,
        last: LastGame { opponent: row.get("last_opponent")?, was_slow: row.get("was_slow")? },
        bot_level: row.get::<Option<i64>>("bot_level")?.map(|level| level as u8),
    })
}

/// With a plain `JOIN`, SQLite would read every room.
pub(super) const IN_FREE_GAMES: &str = "SELECT p.id FROM agent_games g CROSS JOIN rooms r CROSS JOIN players p \
    WHERE r.id = g.room AND p.id IN (r.player0, r.player1) AND p.kind = 'agent'";

impl Store {
    /// It stores the connection again, in case the database has lost it.
    pub(crate) async fn post_agent_seek(&self, connection: AgentConnection, seek: AgentSeek) -> Result<(), StoreError> {
        let insert = "INSERT INTO agent_seeks \
                      (id, player, connection, posted_at, expires_at, last_opponent, was_slow, bot_level) \
                      VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
        let insert = sql(insert).bind(seek.id).bind(seek.player).bind(connection.id).bind(seek.posted_at);
        let insert = insert.bind(seek.due_at).bind(seek.last.opponent).bind(seek.last.was_slow).bind(seek.bot_level);
        let mut tx = self.begin().await?;
        tx.keep_agent_connection(connection, self.now()).await?;
        tx.execute(insert).await?;
        tx.commit().await
    }

    /// Removes a seek, and returns its room if it was paired.
    pub(crate) async fn end_agent_seek(&self, id: Uuid) -> Result<Option<Uuid>, StoreError> {
        let mut tx = self.begin().await?;
        let deleted = tx.fetch(sql("DELETE FROM agent_seeks WHERE id = $1 RETURNING room").bind(id)).await?;
        let room = deleted.first().map_or(Ok(None), |row| row.get("room"))?;
        tx.commit().await?;
        Ok(room)
    }

    /// Whether someone has taken the seek up, or it is gone.
    pub(crate) async fn is_agent_seek_settled(&self, id: Uuid) -> Result<bool, StoreError> {
        Ok(self.fetch(sql("SELECT 1 FROM agent_seeks WHERE id = $1 AND room IS NULL").bind(id)).await?.is_empty())
    }

    /// Those of agents that are still connected, and may play.
    pub(crate) async fn open_agent_seeks(&self) -> Result<Vec<AgentSeek>, StoreError> {
        let query = "SELECT s.id, s.player, s.posted_at, s.expires_at, s.last_opponent, s.was_slow, s.bot_level \
                     FROM agent_seeks s JOIN agent_connections c ON c.id = s.connection \
                     JOIN players p ON p.id = s.player \
                     WHERE s.room IS NULL AND c.expires_at > $1 AND p.banned_at IS NULL AND p.kind = 'agent'";
        self.fetch(sql(query).bind(self.now())).await?.iter().map(seek).collect()
    }

    /// The agents that have a game of free play now.
    pub(crate) async fn agents_in_free_games(&self) -> Result<Vec<Uuid>, StoreError> {
        self.fetch(sql(IN_FREE_GAMES)).await?.iter().map(|row| row.get("id")).collect()
    }

    pub(crate) async fn agent_meetings_since(&self, since: Millis) -> Result<Meetings, StoreError> {
        let query = sql("SELECT player0, player1, games, met_at FROM agent_meetings WHERE met_at > $1").bind(since);
        let meeting = |row: &Row| {
            let meeting = Meeting { games: row.get::<i64>("games")? as u32, met_at: row.get("met_at")? };
            Ok(([row.get("player0")?, row.get("player1")?], meeting))
        };
        self.fetch(query).await?.iter().map(meeting).collect()
    }
}

impl Tx {
    /// Gives each of these seeks the room. False if one has another by now, and then the transaction must be dropped.
    pub(crate) async fn seat_agents(&mut self, mut seeks: Vec<Uuid>, room: Uuid) -> Result<bool, StoreError> {
        // Locks are taken in order of id.
        seeks.sort();
        for seek in seeks {
            let update = sql("UPDATE agent_seeks SET room = $1 WHERE id = $2 AND room IS NULL");
            if self.execute(update.bind(room).bind(seek)).await? == 0 {
                return Ok(false);
            }
        }
        Ok(self.execute(sql("INSERT INTO agent_games (room) VALUES ($1)").bind(room)).await? == 1)
    }

    pub(crate) async fn count_agent_meeting(&mut self, pair: [Uuid; 2], now: Millis) -> Result<(), StoreError> {
        let upsert = "INSERT INTO agent_meetings (player0, player1, games, met_at) VALUES ($1, $2, 1, $3) \
                      ON CONFLICT (player0, player1) \
                      DO UPDATE SET games = agent_meetings.games + 1, met_at = excluded.met_at";
        self.execute(sql(upsert).bind(pair[0]).bind(pair[1]).bind(now)).await.map(drop)
    }
}
