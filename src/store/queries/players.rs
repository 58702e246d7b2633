//! Players, and the hashes of their tokens and sign-in codes.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use crate::{
    store::{
        Store, StoreError, Tx,
        db::sql::{Row, sql},
    },
    support::time::Millis,
    wire::{Account, Player},
};

/// SHA-256 of a random secret.
pub(crate) type SecretHash = [u8; 32];

/// What a player is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlayerKind {
    Guest,
    /// A level of the built-in bot.
    Builtin,
    /// A guest whom an organiser has named, and who signs in with a card.
    Pupil,
    /// A program that speaks the Kalah Game Protocol.
    Agent,
    Account,
    /// An account that a program plays.
    Bot,
    /// What is left, so that opponents' matches stay whole.
    Deleted,
}

impl PlayerKind {
    const NAMES: &[(PlayerKind, &str)] = &[
        (PlayerKind::Guest, "guest"),
        (PlayerKind::Builtin, "builtin"),
        (PlayerKind::Pupil, "pupil"),
        (PlayerKind::Agent, "agent"),
        (PlayerKind::Account, "account"),
        (PlayerKind::Bot, "bot"),
        (PlayerKind::Deleted, "deleted"),
    ];

    pub(crate) fn name(self) -> &'static str {
        PlayerKind::NAMES.iter().find(|(kind, _)| *kind == self).expect("every kind has a name").1
    }

    fn named(name: &str) -> Result<PlayerKind, StoreError> {
        let known = PlayerKind::NAMES.iter().find(|(_, known)| *known == name);
        known.map(|(kind, _)| *kind).ok_or_else(|| StoreError::Unknown(format!("a player of the kind {name:?}")))
    }
}

/// All that the `players` table says of one.
pub(crate) struct PlayerRecord {
    pub player: Player,
    pub kind: PlayerKind,
    pub is_banned: bool,
    pub created_at: Millis,
}

impl Row {
    /// Reads a player's id, name and kind, from `first` on.
    pub(in crate::store) fn player(&self, first: usize) -> Result<Player, StoreError> {
        let account = match PlayerKind::named(self.get(first + 2)?)? {
            PlayerKind::Account => Some(Account::Person),
            PlayerKind::Bot => Some(Account::Bot),
            _ => None,
        };
        Ok(Player { id: self.get(first)?, name: self.get(first + 1)?, account })
    }

    /// The same, where an outer join may have found nobody.
    pub(in crate::store) fn player_if_any(&self, first: usize) -> Result<Option<Player>, StoreError> {
        self.get::<Option<&str>>(first + 1)?.map(|_| self.player(first)).transpose()
    }
}

const RECORDS: &str = "SELECT id, name, kind, banned_at IS NOT NULL, created_at FROM players WHERE ";
pub(in crate::store) const PLAYERS: &str = "SELECT id, name, kind FROM players WHERE id IN ";
pub(in crate::store) const TOKEN_OWNERS: &str = "SELECT id, name, kind, banned_at IS NOT NULL, players.created_at, hash \
                                       FROM tokens JOIN players ON id = player WHERE hash IN ";

fn record(row: &Row) -> Result<PlayerRecord, StoreError> {
    let kind = PlayerKind::named(row.get(2)?)?;
    Ok(PlayerRecord { player: row.player(0)?, kind, is_banned: row.get(3)?, created_at: row.get(4)? })
}

impl Store {
    /// Those of these players that exist.
    pub(crate) async fn players(
        &self,
        ids: impl IntoIterator<Item = Uuid>,
    ) -> Result<HashMap<Uuid, Player>, StoreError> {
        let rows = self.fetch(sql(PLAYERS).push_list(ids)).await?;
        rows.iter().map(|row| row.player(0).map(|player| (player.id, player))).collect()
    }

    /// Who sits in each seat.
    pub(crate) async fn seated(&self, ids: [Option<Uuid>; 2]) -> Result<[Option<Player>; 2], StoreError> {
        tokio::try_join!(self.sitter(ids[0]), self.sitter(ids[1])).map(Into::into)
    }

    async fn sitter(&self, id: Option<Uuid>) -> Result<Option<Player>, StoreError> {
        let Some(id) = id else { return Ok(None) };
        self.0.players.rows(self, id).await?.first().map(|row| row.player(0)).transpose()
    }

    /// None for one who has been deleted, too.
    pub(crate) async fn player_record(&self, id: Uuid) -> Result<Option<PlayerRecord>, StoreError> {
        self.fetch(sql(RECORDS).push_bind("kind <> 'deleted' AND id = ", id)).await?.first().map(record).transpose()
    }

    /// It reads every player, so it is only for the host's commands.
    pub(crate) async fn players_named_like(&self, part: &str, limit: u32) -> Result<Vec<PlayerRecord>, StoreError> {
        let query = sql(RECORDS).push_bind("replace(lower(name), lower(", part).push("), '') <> lower(name)");
        let query = query.push_bind(" AND kind <> 'deleted' ORDER BY created_at DESC LIMIT ", limit);
        self.fetch(query).await?.iter().map(record).collect()
    }

    pub(crate) async fn token_owner(&self, token: &SecretHash) -> Result<Option<PlayerRecord>, StoreError> {
        self.0.token_owners.rows(self, token.to_vec()).await?.first().map(record).transpose()
    }

    /// Each token's hash, device and time, newest first.
    pub(crate) async fn tokens(&self, player: Uuid) -> Result<Vec<(Vec<u8>, Option<String>, Millis)>, StoreError> {
        let query = sql("SELECT hash, device, created_at FROM tokens WHERE player = $1 ORDER BY created_at DESC");
        self.fetch(query.bind(player)).await?.iter().map(|row| Ok((row.get(0)?, row.get(1)?, row.get(2)?))).collect()
    }

    pub(crate) async fn players_changed_since(&self, since: Millis) -> Result<HashSet<Uuid>, StoreError> {
        let rows = self.fetch(sql("SELECT id FROM players WHERE changed_at > $1").bind(since)).await?;
        rows.iter().map(|row| row.get(0)).collect()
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
    pub(crate) async fn add_player(
        &mut self,
        player: &Player,
        kind: PlayerKind,
        now: Millis,
    ) -> Result<(), StoreError> {
        let insert = sql("INSERT INTO players (id, name, kind, created_at) VALUES ($1, $2, $3, $4)");
        self.execute(insert.bind(player.id).bind(player.name.as_str()).bind(kind.name()).bind(now)).await.map(drop)
    }

    /// Keeps other changes to this player waiting until the commit, and has every process check their tokens again.
    pub(crate) async fn touch_player(&mut self, id: Uuid, now: Millis) -> Result<Option<PlayerKind>, StoreError> {
        let update = sql("UPDATE players SET changed_at = $1 WHERE id = $2 AND kind <> 'deleted' RETURNING kind");
        self.fetch(update.bind(now).bind(id)).await?.first().map(|row| PlayerKind::named(row.get(0)?)).transpose()
    }

    pub(crate) async fn set_player(&mut self, id: Uuid, name: &str, kind: PlayerKind) -> Result<(), StoreError> {
        let update = sql("UPDATE players SET name = $1, kind = $2 WHERE id = $3");
        self.execute(update.bind(name).bind(kind.name()).bind(id)).await.map(drop)
    }

    pub(crate) async fn add_players_if_new(
        &mut self,
        players: Vec<(&Player, PlayerKind)>,
        now: Millis,
    ) -> Result<(), StoreError> {
        let row = |(player, kind): (&Player, PlayerKind)| {
            [player.id.into(), player.name.as_str().into(), kind.name().into(), now.into()]
        };
        let insert = "INSERT INTO players (id, name, kind, created_at) {rows} ON CONFLICT DO NOTHING";
        self.execute_rows(insert, players.into_iter().map(row).collect()).await.map(drop)
    }

    pub(crate) async fn add_device(
        &mut self,
        player: Uuid,
        token: &SecretHash,
        device: Option<&str>,
        now: Millis,
    ) -> Result<(), StoreError> {
        let insert = sql("INSERT INTO tokens (hash, player, device, created_at) VALUES ($1, $2, $3, $4)");
        self.execute(insert.bind(&token[..]).bind(player).bind(device).bind(now)).await.map(drop)
    }

    pub(crate) async fn keep_newest_tokens(&mut self, player: Uuid, count: u32) -> Result<(), StoreError> {
        let delete = "DELETE FROM tokens WHERE player = $1 AND hash NOT IN \
                      (SELECT hash FROM tokens WHERE player = $1 ORDER BY created_at DESC LIMIT $2)";
        self.execute(sql(delete).bind(player).bind(count)).await.map(drop)
    }

    /// Any sign-in code goes too, since that device may have made it.
    pub(crate) async fn revoke_token(&mut self, player: Uuid, token: &[u8]) -> Result<(), StoreError> {
        self.execute(sql("DELETE FROM sign_in_codes WHERE player = $1").bind(player)).await?;
        self.execute(sql("DELETE FROM tokens WHERE player = $1 AND hash = $2").bind(player).bind(token)).await.map(drop)
    }

    /// Signs a player out everywhere, but for one device.
    pub(crate) async fn revoke_tokens(&mut self, player: Uuid, kept: Option<&SecretHash>) -> Result<(), StoreError> {
        self.execute(sql("DELETE FROM sign_in_codes WHERE player = $1").bind(player)).await?;
        let delete = sql("DELETE FROM tokens WHERE player = $1").bind(player);
        self.execute(delete.push_some(" AND hash <> ", kept.map(|hash| &hash[..]))).await.map(drop)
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
