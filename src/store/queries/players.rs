//! The `players` table.

use std::collections::HashMap;

use uuid::Uuid;

use crate::{
    store::db::{BatchedQuery, Bulk, Key, Row, Sql, Store, StoreError, Tx, Value, sql},
    support::time::Millis,
    wire::{Account, Player, Problem},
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
    /// The row that is left after a deletion, so that opponents' matches stay whole.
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

    fn from_name(name: &str) -> Result<PlayerKind, StoreError> {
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

/// The names that a query gives to one player's columns.
#[derive(Clone, Copy)]
pub(super) struct PlayerColumns {
    pub id: &'static str,
    pub name: &'static str,
    pub kind: &'static str,
}

/// As they are called in the `players` table.
pub(super) const PLAYER: PlayerColumns = PlayerColumns { id: "id", name: "name", kind: "kind" };

impl PlayerColumns {
    pub(super) fn read(self, row: &Row) -> Result<Player, StoreError> {
        let account = match PlayerKind::from_name(row.get(self.kind)?)? {
            PlayerKind::Account => Some(Account::Person),
            PlayerKind::Bot => Some(Account::Bot),
            _ => None,
        };
        Ok(Player { id: row.get(self.id)?, name: row.get(self.name)?, account })
    }

    /// For an outer join, which may have found nobody.
    pub(super) fn read_optional(self, row: &Row) -> Result<Option<Player>, StoreError> {
        row.get::<Option<&str>>(self.name)?.map(|_| self.read(row)).transpose()
    }
}

static PLAYERS: BatchedQuery =
    BatchedQuery { before_keys: "SELECT id, name, kind FROM players WHERE id IN ", after_keys: "", key_column: "id" };

const RECORDS: &str = "SELECT id, name, kind, banned_at IS NOT NULL AS is_banned, created_at FROM players WHERE ";

fn record_query(id: Uuid) -> Sql {
    sql(RECORDS).push_bind("kind <> 'deleted' AND id = ", id)
}

pub(super) fn record(row: &Row) -> Result<PlayerRecord, StoreError> {
    Ok(PlayerRecord {
        player: PLAYER.read(row)?,
        kind: PlayerKind::from_name(row.get("kind")?)?,
        is_banned: row.get("is_banned")?,
        created_at: row.get("created_at")?,
    })
}

fn player_row(player: &Player, kind: PlayerKind, now: Millis) -> [Value; 4] {
    [player.id.into(), player.name.as_str().into(), kind.name().into(), now.into()]
}

impl Store {
    /// New guests come a class at a time, so they share commits.
    pub(crate) async fn add_guest(&self, player: Player, token: SecretHash) -> Result<(), Problem> {
        let now = self.now();
        let guest_row = player_row(&player, PlayerKind::Guest, now);
        let token_row = [token[..].into(), player.id.into(), now.into()];
        let inserts = [
            Bulk::new("INSERT INTO players (id, name, kind, created_at) {rows}", [guest_row]),
            Bulk::new("INSERT INTO tokens (hash, player, created_at) {rows}", [token_row]),
        ];
        self.batched_writes().commit(inserts).await
    }

    /// Those of these players that exist.
    pub(crate) async fn players(
        &self,
        ids: impl IntoIterator<Item = Uuid>,
    ) -> Result<HashMap<Uuid, Player>, StoreError> {
        let rows = self.fetch(PLAYERS.for_keys(ids)).await?;
        rows.iter().map(|row| PLAYER.read(row).map(|player| (player.id, player))).collect()
    }

    pub(crate) async fn players_in_seats(&self, ids: [Option<Uuid>; 2]) -> Result<[Option<Player>; 2], StoreError> {
        tokio::try_join!(self.player_in_seat(ids[0]), self.player_in_seat(ids[1])).map(Into::into)
    }

    async fn player_in_seat(&self, id: Option<Uuid>) -> Result<Option<Player>, StoreError> {
        let Some(id) = id else { return Ok(None) };
        self.batched_reads().fetch(&PLAYERS, Key::Id(id)).await?.first().map(|row| PLAYER.read(row)).transpose()
    }

    /// None for one who has been deleted, too.
    pub(crate) async fn player_record(&self, id: Uuid) -> Result<Option<PlayerRecord>, StoreError> {
        self.fetch(record_query(id)).await?.first().map(record).transpose()
    }

    /// It reads every player, so it is only for the host's commands.
    pub(crate) async fn players_named_like(&self, part: &str, limit: u32) -> Result<Vec<PlayerRecord>, StoreError> {
        let query = sql(RECORDS).push_bind("replace(lower(name), lower(", part).push("), '') <> lower(name)");
        let query = query.push_bind(" AND kind <> 'deleted' ORDER BY created_at DESC LIMIT ", limit);
        self.fetch(query).await?.iter().map(record).collect()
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

    /// Locks the player's row until the commit, and has every process check their tokens again.
    pub(crate) async fn touch_player(&mut self, id: Uuid, now: Millis) -> Result<Option<PlayerKind>, StoreError> {
        // It always rises, so that two changes within a millisecond are told apart.
        let update = "UPDATE players SET changed_at = CASE WHEN changed_at >= $1 THEN changed_at + 1 ELSE $1 END \
                      WHERE id = $2 AND kind <> 'deleted' RETURNING kind";
        self.fetch(sql(update).bind(now).bind(id))
            .await?
            .first()
            .map(|row| PlayerKind::from_name(row.get("kind")?))
            .transpose()
    }

    /// Also puts the change in the feed, if it is one.
    pub(crate) async fn set_player(
        &mut self,
        id: Uuid,
        name: &str,
        kind: PlayerKind,
        now: Millis,
    ) -> Result<(), StoreError> {
        let update = "UPDATE players SET name = $1, kind = $2, \
                      changed_at = CASE WHEN changed_at >= $4 THEN changed_at + 1 ELSE $4 END \
                      WHERE id = $3 AND (name <> $1 OR kind <> $2)";
        match self.execute(sql(update).bind(name).bind(kind.name()).bind(id).bind(now)).await? {
            0 => Ok(()),
            _ => self.record_player_change(id, now).await,
        }
    }

    /// The name that the staff have forced on this player, if it is still locked.
    pub(crate) async fn locked_name(&mut self, id: Uuid) -> Result<Option<String>, StoreError> {
        let query = sql("SELECT name FROM players WHERE id = $1 AND name_locked_at IS NOT NULL");
        self.fetch(query.bind(id)).await?.first().map(|row| row.get("name")).transpose()
    }

    pub(crate) async fn set_name_lock(&mut self, id: Uuid, locked_at: Option<Millis>) -> Result<(), StoreError> {
        self.execute(sql("UPDATE players SET name_locked_at = $1 WHERE id = $2").bind(locked_at).bind(id))
            .await
            .map(drop)
    }

    pub(crate) async fn player_record(&mut self, id: Uuid) -> Result<Option<PlayerRecord>, StoreError> {
        self.fetch(record_query(id)).await?.first().map(record).transpose()
    }

    pub(crate) async fn add_players_if_new(
        &mut self,
        players: Vec<(&Player, PlayerKind)>,
        now: Millis,
    ) -> Result<(), StoreError> {
        let rows = players.into_iter().map(|(player, kind)| player_row(player, kind, now)).collect();
        let insert = "INSERT INTO players (id, name, kind, created_at) {rows} ON CONFLICT DO NOTHING";
        self.execute_rows(insert, rows).await.map(drop)
    }
}
