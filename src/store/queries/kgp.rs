//! Agents of the Kalah Game Protocol: who they are, and their ladder.

use skillratings::glicko2::Glicko2Rating;
use uuid::Uuid;

use super::{
    players::{PlayerKind, SecretHash},
    ratings::glicko,
};
use crate::{
    domain::ratings::PROVISIONAL_ABOVE,
    store::db::{Row, Store, StoreError, Tx, sql},
    support::time::Millis,
    wire::{Agent, Player},
};

/// The order is that of `agents_by_rank`. Postgres would expect `IS NULL` to leave few agents, and would sort them all.
pub(super) const LADDER: &str = "SELECT p.id, name, authors, description, rating, deviation, games, \
    (SELECT id FROM rooms WHERE public AND (player0 = p.id OR player1 = p.id) ORDER BY id DESC LIMIT 1) \
    AS room, \
    EXISTS (SELECT 1 FROM agent_connections c WHERE c.player = p.id AND expires_at > $3) AS connected \
    FROM (SELECT * FROM agents \
          WHERE 1 <> (SELECT count(banned_at) FROM players WHERE id = player) \
          ORDER BY games = 0, rating - 2 * deviation DESC, player LIMIT $1 OFFSET $2) AS page \
    JOIN players p ON p.id = player ORDER BY games = 0, rating - 2 * deviation DESC, player";

impl Store {
    /// The agent with this token, created if the token is new. Its name and details are set to those given.
    pub(crate) async fn agent_with_token(
        &self,
        token: &SecretHash,
        name: Option<&str>,
        made_up_name: &str,
        [authors, description]: [&str; 2],
        needs_member: bool,
    ) -> Result<Player, StoreError> {
        let new_id = Uuid::new_v4();
        let unrated = Glicko2Rating::new();
        let now = self.now();
        let upsert = "INSERT INTO agents (player, token_hash, authors, description, rating, deviation, volatility, games, \
                      needs_member) VALUES ($1, $2, $3, $4, $5, $6, $7, 0, $8) ON CONFLICT (token_hash) \
                      DO UPDATE SET authors = excluded.authors, description = excluded.description RETURNING player";
        let upsert = sql(upsert).bind(new_id).bind(&token[..]).bind(authors).bind(description);
        let upsert = upsert.bind(unrated.rating).bind(unrated.deviation).bind(unrated.volatility).bind(needs_member);
        let mut tx = self.begin().await?;
        let id = tx.fetch(upsert).await?.first().map_or(Ok(new_id), |row| row.get("player"))?;
        let mut player = Player::guest(id, name.unwrap_or(made_up_name).to_owned());
        if id == new_id {
            tx.add_player(&player, PlayerKind::Agent, now).await?;
        } else if let Some(kept) = tx.rename_agent(id, name, now).await? {
            player.name = kept;
        }
        tx.commit().await?;
        Ok(player)
    }

    /// Whether this token's agent was made while the site was open.
    pub(crate) async fn is_agent_of_open_site(&self, token: &SecretHash) -> Result<bool, StoreError> {
        let query = sql("SELECT 1 FROM agents WHERE token_hash = $1 AND NOT needs_member");
        Ok(!self.fetch(query.bind(&token[..])).await?.is_empty())
    }

    pub(crate) async fn unbanned_agent_with_token(&self, token: &SecretHash) -> Result<Option<Uuid>, StoreError> {
        let query =
            sql("SELECT id FROM agents JOIN players ON id = player WHERE token_hash = $1 AND banned_at IS NULL");
        self.fetch(query.bind(&token[..])).await?.first().map(|row| row.get("id")).transpose()
    }

    /// None unless the agent has a token.
    pub(crate) async fn agent(&self, id: Uuid) -> Result<Option<Player>, StoreError> {
        let rows =
            self.fetch(sql("SELECT name FROM agents JOIN players ON id = player WHERE id = $1").bind(id)).await?;
        rows.first().map(|row| Ok(Player::guest(id, row.get("name")?))).transpose()
    }

    /// Best first, by the lower bound of each rating: two deviations below it. Those with no games come last.
    pub(crate) async fn ladder(&self, skip: u32, limit: u32) -> Result<Vec<Agent>, StoreError> {
        let rows = self.fetch(sql(LADDER).bind(limit).bind(skip).bind(self.now())).await?;
        let agent = |(row, place): (&Row, u32)| {
            Ok(Agent {
                rank: skip.saturating_add(place),
                player: Player::guest(row.get("id")?, row.get("name")?),
                authors: row.get("authors")?,
                description: row.get("description")?,
                rating: row.get::<f64>("rating")?.round() as i32,
                provisional: row.get::<f64>("deviation")? > PROVISIONAL_ABOVE,
                games: row.get::<i64>("games")? as u64,
                connected: row.get("connected")?,
                room: row.get("room")?,
            })
        };
        rows.iter().zip(1..).map(agent).collect()
    }

    pub(crate) async fn unrated_agent_games(&self, after: Uuid, limit: u32) -> Result<Vec<Uuid>, StoreError> {
        let query = "SELECT room FROM agent_games WHERE room > $1 AND NOT EXISTS (SELECT 1 FROM rooms WHERE id = room) \
                     ORDER BY room LIMIT $2";
        self.fetch(sql(query).bind(after).bind(limit)).await?.iter().map(|row| row.get("room")).collect()
    }
}

impl Tx {
    /// Gives the name that the agent keeps instead: if it asks for none, its name is locked, or it has been deleted.
    pub(crate) async fn rename_agent(
        &mut self,
        id: Uuid,
        name: Option<&str>,
        now: Millis,
    ) -> Result<Option<String>, StoreError> {
        self.lock_players(&[id]).await?;
        let query = "SELECT name, name_locked_at IS NULL AND kind = 'agent' AS is_free FROM players WHERE id = $1";
        let rows = self.fetch(sql(query).bind(id)).await?;
        let Some(row) = rows.first() else { return Ok(None) };
        let is_free: bool = row.get("is_free")?;
        match name {
            Some(name) if is_free => self.set_player(id, name, PlayerKind::Agent, now).await.map(|()| None),
            _ => row.get("name").map(Some),
        }
    }

    /// False if the game has been rated already.
    pub(crate) async fn take_agent_game(&mut self, room: Uuid) -> Result<bool, StoreError> {
        Ok(self.execute(sql("DELETE FROM agent_games WHERE room = $1").bind(room)).await? == 1)
    }

    /// Locks the agent's rating until the commit. None for a player with no token.
    pub(crate) async fn lock_agent_rating(&mut self, player: Uuid) -> Result<Option<Glicko2Rating>, StoreError> {
        let lock = sql("UPDATE agents SET games = games WHERE player = $1 RETURNING rating, deviation, volatility");
        self.fetch(lock.bind(player)).await?.first().map(glicko).transpose()
    }

    pub(crate) async fn rate_agent(&mut self, player: Uuid, new: Glicko2Rating) -> Result<(), StoreError> {
        let update =
            "UPDATE agents SET rating = $2, deviation = $3, volatility = $4, games = games + 1 WHERE player = $1";
        self.execute(sql(update).bind(player).bind(new.rating).bind(new.deviation).bind(new.volatility)).await.map(drop)
    }
}
