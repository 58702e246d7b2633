//! Players, and the hashes of their tokens and sign-in codes.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use super::{
    Store, StoreError, Tx,
    sql::{Row, sql},
};
use crate::{time::Millis, wire::Player};

/// SHA-256 of a random secret.
pub(crate) type SecretHash = [u8; 32];

/// What a player is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Guest,
    /// A level of the built-in bot.
    Builtin,
    /// A guest whom an organiser has named, and who signs in with a card.
    Pupil,
    /// A program that speaks the Kalah Game Protocol.
    Agent,
}

impl Kind {
    const NAMES: &[(Kind, &str)] =
        &[(Kind::Guest, "guest"), (Kind::Builtin, "builtin"), (Kind::Pupil, "pupil"), (Kind::Agent, "agent")];

    fn name(self) -> &'static str {
        Kind::NAMES.iter().find(|(kind, _)| *kind == self).expect("every kind has a name").1
    }

    fn named(name: &str) -> Result<Kind, StoreError> {
        let known = Kind::NAMES.iter().find(|(_, known)| *known == name);
        known.map(|(kind, _)| *kind).ok_or_else(|| StoreError::Unknown(format!("a player of the kind {name:?}")))
    }
}

fn player(row: &Row) -> Result<Player, StoreError> {
    Ok(Player { id: row.get(0)?, name: row.get(1)? })
}

impl Store {
    /// Those of these players that exist.
    pub(crate) async fn players(
        &self,
        ids: impl IntoIterator<Item = Uuid>,
    ) -> Result<HashMap<Uuid, Player>, StoreError> {
        let rows = self.fetch(sql("SELECT id, name FROM players WHERE id IN ").push_list(ids)).await?;
        rows.iter().map(|row| player(row).map(|player| (player.id, player))).collect()
    }

    /// Who sits in each seat.
    pub(crate) async fn seated(&self, ids: [Option<Uuid>; 2]) -> Result<[Option<Player>; 2], StoreError> {
        let mut players = self.players(ids.into_iter().flatten()).await?;
        Ok(ids.map(|id| players.remove(&id?)))
    }

    pub(crate) async fn token_owner(&self, token: &SecretHash) -> Result<Option<(Player, Kind)>, StoreError> {
        let query = sql("SELECT id, name, kind FROM tokens JOIN players ON id = player WHERE hash = $1");
        let rows = self.fetch(query.bind(&token[..])).await?;
        rows.first().map(|row| Ok((player(row)?, Kind::named(row.get(2)?)?))).transpose()
    }

    pub(crate) async fn players_changed_since(&self, since: Millis) -> Result<HashSet<Uuid>, StoreError> {
        let rows = self.fetch(sql("SELECT id FROM players WHERE changed_at > $1").bind(since)).await?;
        rows.iter().map(|row| row.get(0)).collect()
    }

    pub(crate) async fn rename(&self, player: &Player) -> Result<(), StoreError> {
        let update = sql("UPDATE players SET name = $1, changed_at = $2 WHERE id = $3");
        self.execute(update.bind(player.name.as_str()).bind(self.now()).bind(player.id)).await.map(drop)
    }

    /// Replaces any earlier code of this player's.
    pub(crate) async fn set_sign_in_code(
        &self,
        player: Uuid,
        code: &SecretHash,
        expires_at: Millis,
    ) -> Result<(), StoreError> {
        let upsert = "INSERT INTO sign_in_codes (player, hash, expires_at) VALUES ($1, $2, $3) \
                      ON CONFLICT (player) DO UPDATE SET hash = excluded.hash, expires_at = excluded.expires_at";
        self.execute(sql(upsert).bind(player).bind(&code[..]).bind(expires_at)).await.map(drop)
    }
}

impl Tx {
    pub(crate) async fn add_player(&mut self, player: &Player, kind: Kind, now: Millis) -> Result<(), StoreError> {
        let insert = sql("INSERT INTO players (id, name, kind, created_at) VALUES ($1, $2, $3, $4)");
        self.execute(insert.bind(player.id).bind(player.name.as_str()).bind(kind.name()).bind(now)).await.map(drop)
    }

    pub(crate) async fn add_token(&mut self, player: Uuid, token: &SecretHash, now: Millis) -> Result<(), StoreError> {
        let insert = sql("INSERT INTO tokens (hash, player, created_at) VALUES ($1, $2, $3)");
        self.execute(insert.bind(&token[..]).bind(player).bind(now)).await.map(drop)
    }

    /// Uses up a code that is still good, and says whose it was.
    pub(crate) async fn take_sign_in_code(
        &mut self,
        code: &SecretHash,
        now: Millis,
    ) -> Result<Option<Uuid>, StoreError> {
        let delete = sql("DELETE FROM sign_in_codes WHERE hash = $1 AND expires_at > $2 RETURNING player");
        self.fetch(delete.bind(&code[..]).bind(now)).await?.first().map(|row| row.get(0)).transpose()
    }
}
