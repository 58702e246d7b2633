//! Whom a class's pupils may meet. Seating, chat and every list are built from the conditions here.
//!
//! A pupil is *class-only* unless their class has `open_play`, and for good once they are removed from it. The rule is
//! read from the class each time, so changing it also covers the games that are already stored.

use uuid::Uuid;

use super::challenges::CANCEL;
use crate::{
    domain::bots::bot_level,
    store::db::{BatchedQuery, Key, Row, Store, StoreError, Tx, sql},
    support::time::Millis,
    wire::ChatMode,
};

/// The `FROM` and `WHERE` of the pupils of classes, as `cp` with their class as `cc`. One who has made an account is
/// bound by no class.
macro_rules! class_pupils {
    () => {
        " FROM class_pupils cp CROSS JOIN classes cc CROSS JOIN players cpp \
         WHERE cc.id = cp.class AND cpp.id = cp.player AND cpp.kind = 'pupil'"
    };
}

macro_rules! cp_is_class_only {
    () => {
        "(cp.removed_at IS NOT NULL OR NOT cc.open_play)"
    };
}

/// The player is someone else than `cp`, and neither in their class nor its teacher. False for null.
macro_rules! is_outsider {
    ($player:literal) => {
        concat!(
            "(",
            $player,
            " IS NOT NULL AND cp.player <> ",
            $player,
            " AND NOT EXISTS (SELECT 1 FROM class_teachers ct WHERE ct.class = cp.class AND ct.player = ",
            $player,
            ") AND NOT EXISTS (SELECT 1 FROM class_pupils mate WHERE mate.class = cp.class \
             AND mate.removed_at IS NULL AND cp.removed_at IS NULL AND mate.player = ",
            $player,
            "))"
        )
    };
}

/// Any of these players is class-only, and meets any further condition. It counts, because Postgres would turn an
/// `EXISTS` into a join with every pupil. Qualify a column whose name `players` or the classes' tables also have.
macro_rules! any_class_only {
    ($players:expr $(, $condition:expr)*) => {
        concat!(
            "(0 < (SELECT count(*)",
            $crate::store::queries::class_rules::class_pupils!(),
            " AND cp.player IN (",
            $players,
            ") AND ",
            $crate::store::queries::class_rules::cp_is_class_only!(),
            $($condition,)*
            "))"
        )
    };
}

/// One of the two is class-only, and the other is outside that class.
macro_rules! are_kept_apart {
    ($one:literal, $other:literal) => {
        $crate::store::queries::class_rules::any_class_only!(
            concat!($one, ", ", $other),
            " AND (",
            $crate::store::queries::class_rules::is_outsider!($one),
            " OR ",
            $crate::store::queries::class_rules::is_outsider!($other),
            ")"
        )
    };
}

pub(super) use {any_class_only, are_kept_apart, class_pupils, cp_is_class_only, is_outsider};

static CLASS_ONLY: BatchedQuery = BatchedQuery {
    before_keys: concat!("SELECT cp.player", class_pupils!(), " AND ", cp_is_class_only!(), " AND cp.player IN "),
    after_keys: "",
    key_column: "player",
};

/// Someone with no token is outside every class.
pub(super) fn or_stranger(caller: Option<Uuid>) -> Uuid {
    caller.unwrap_or(Uuid::nil())
}

/// What the class of one pupil in a room means for the caller's chat there.
pub(crate) struct PupilInChat {
    pub is_caller: bool,
    pub is_class_only: bool,
    /// Off if this pupil and the caller are kept apart, or if the caller is this pupil and a seat is outside the class.
    pub mode: ChatMode,
}

fn pupil_in_chat(row: &Row) -> Result<PupilInChat, StoreError> {
    let is_class_only = row.get("is_class_only")?;
    let mode = match row.get("chat")? {
        _ if is_class_only && row.get("meets_outsider")? => ChatMode::Off,
        "free" => ChatMode::On,
        "phrases" => ChatMode::Phrases,
        _ => ChatMode::Off,
    };
    Ok(PupilInChat { is_caller: row.get("is_caller")?, is_class_only, mode })
}

impl Store {
    pub(crate) async fn is_class_only(&self, player: Uuid) -> Result<bool, StoreError> {
        Ok(!self.batched_reads().fetch(&CLASS_ONLY, Key::Id(player)).await?.is_empty())
    }

    /// Whether this is a class-only pupil, and the viewer is outside their class.
    pub(crate) async fn is_hidden_from(&self, player: Uuid, viewer: Option<Uuid>) -> Result<bool, StoreError> {
        let query = sql(concat!("SELECT 1 WHERE ", any_class_only!("$1", " AND ", is_outsider!("$2"))));
        Ok(!self.fetch(query.bind(player).bind(or_stranger(viewer))).await?.is_empty())
    }

    /// The classes' pupils among a room's seats and the caller.
    pub(crate) async fn pupils_in_chat(
        &self,
        seats: [Option<Uuid>; 2],
        caller: Option<Uuid>,
    ) -> Result<Vec<PupilInChat>, StoreError> {
        let query = concat!(
            "SELECT cp.player = $1 AS is_caller, cc.chat, ",
            cp_is_class_only!(),
            " AS is_class_only, CASE WHEN cp.player = $1 THEN ",
            is_outsider!("$2"),
            " OR ",
            is_outsider!("$3"),
            " ELSE ",
            is_outsider!("$1"),
            " END AS meets_outsider",
            class_pupils!(),
            " AND cp.player IN ($1, $2, $3)"
        );
        let [first, second] = seats.map(|seat| seat.filter(|id| bot_level(*id).is_none()));
        let rows = self.fetch(sql(query).bind(or_stranger(caller)).bind(first).bind(second)).await?;
        rows.iter().map(pupil_in_chat).collect()
    }
}

impl Tx {
    /// Call it after a change to a class's settings, pupils or teachers. It cancels the challenges and seeks that may no
    /// longer be taken up, and has the pupils' rooms, chats and tournaments read again.
    pub(crate) async fn apply_class_rules(&mut self, class: Uuid, now: Millis) -> Result<(), StoreError> {
        let cancel = concat!(
            "(maker IN (SELECT player FROM class_pupils WHERE class = $2) \
             OR target IN (SELECT player FROM class_pupils WHERE class = $2) \
             OR rival IN (SELECT player FROM class_pupils WHERE class = $2)) AND (",
            are_kept_apart!("maker", "target"),
            " OR ",
            are_kept_apart!("target", "rival"),
            " OR (public AND ",
            any_class_only!("maker, target, rival"),
            ")",
            " OR (target IS NULL AND ",
            any_class_only!("maker"),
            "))"
        );
        self.execute(sql(CANCEL).push(cancel).bind(now).bind(class)).await?;
        let record = "INSERT INTO player_changes (at, id, subject, kind) \
            WITH pupils AS (SELECT player FROM class_pupils WHERE class = $3) \
            SELECT $1, $2, player, 'player' FROM pupils UNION SELECT $1, $2, id, 'chat' FROM rooms \
            WHERE player0 IN (SELECT player FROM pupils) OR player1 IN (SELECT player FROM pupils)";
        self.execute(sql(record).bind(now).bind(Uuid::new_v4()).bind(class)).await.map(drop)
    }
}
