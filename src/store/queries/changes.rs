//! The feed of changes to players. A change is written in the commit that makes it, by whichever process that is.

use uuid::Uuid;

use crate::{
    store::db::{Row, Store, StoreError, Tx, sql},
    support::time::Millis,
};

/// Open pages show an author's older lines unchanged until they next read the chat.
const RECENT_LINES: u32 = 200;

/// What must be read again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Change {
    /// This player's tokens.
    Tokens(Uuid),
    /// What others see of this player: their name, their kind, and whether they are banned or gone.
    Player(Uuid),
    /// Whom this player blocks.
    Blocks(Uuid),
    /// This room's chat, one of whose authors has changed.
    Chat(Uuid),
    /// The host's settings.
    Settings,
}

/// Two that are equal are the same commit, seen twice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct StoredChange {
    pub change: Change,
    at: Millis,
    id: Option<Uuid>,
}

/// None for a kind that only a newer node knows.
fn stored_change(row: &Row) -> Result<Option<StoredChange>, StoreError> {
    let subject = row.get("subject")?;
    let change = match row.get("kind")? {
        "tokens" => Change::Tokens(subject),
        "player" => Change::Player(subject),
        "blocks" => Change::Blocks(subject),
        "chat" => Change::Chat(subject),
        "settings" => Change::Settings,
        _ => return Ok(None),
    };
    Ok(Some(StoredChange { change, at: row.get("at")?, id: row.get("id")? }))
}

impl Store {
    pub(crate) async fn player_changes_since(&self, since: Millis) -> Result<Vec<StoredChange>, StoreError> {
        let query = "SELECT at, id, subject, kind FROM player_changes WHERE at > $1 \
                     UNION ALL SELECT changed_at, NULL, id, 'tokens' FROM players WHERE changed_at > $1";
        self.fetch(sql(query).bind(since)).await?.iter().filter_map(|row| stored_change(row).transpose()).collect()
    }
}

impl Tx {
    /// Call it before the player's chat is deleted or moved.
    pub(crate) async fn record_player_change(&mut self, player: Uuid, now: Millis) -> Result<(), StoreError> {
        let insert = "INSERT INTO player_changes (at, id, subject, kind) SELECT $1, $2, $3, 'player' UNION SELECT \
                      $1, $2, room, 'chat' FROM (SELECT room FROM chat WHERE author = $3 ORDER BY at DESC LIMIT $4) AS said";
        self.execute(sql(insert).bind(now).bind(Uuid::new_v4()).bind(player).bind(RECENT_LINES)).await.map(drop)
    }

    pub(crate) async fn record_change(&mut self, change: Change, now: Millis) -> Result<(), StoreError> {
        let (kind, subject) = match change {
            Change::Tokens(player) => ("tokens", player),
            Change::Player(player) => ("player", player),
            Change::Blocks(blocker) => ("blocks", blocker),
            Change::Chat(room) => ("chat", room),
            Change::Settings => ("settings", Uuid::nil()),
        };
        let insert = sql("INSERT INTO player_changes (at, id, subject, kind) VALUES ($1, $2, $3, $4)");
        self.execute(insert.bind(now).bind(Uuid::new_v4()).bind(subject).bind(kind)).await.map(drop)
    }
}
