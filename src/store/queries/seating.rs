//! The one check of whether players may begin a game. It runs in the commit that seats them, so it can't race.
//!
//! On Postgres it takes `FOR KEY SHARE` on their rows, which conflicts only with the start of a departure. So a
//! departure either sees the new room, or the room is refused.

use uuid::Uuid;

use super::class_rules::{any_class_only, are_kept_apart};
use crate::{
    domain::{
        bots::bot_level,
        room::{Room, RoomSettings},
    },
    store::db::{BatchedQuery, Bulk, Key, Sql, Store, StoreError, Tx, Value, sql},
};

/// One or two players who are to take part in something new.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seating {
    players: [Option<Uuid>; 2],
    heeds_blocks: bool,
    heeds_classes: bool,
    /// Anyone may find the game, so no class-only pupil may play in it.
    is_public: bool,
}

impl Seating {
    /// Barred if either is banned, deleted or being deleted, has blocked the other, or is a class-only pupil who
    /// may not meet the other.
    pub(crate) fn of(players: [Option<Uuid>; 2]) -> Seating {
        // Nothing bars a built-in bot, and every node would lock its row.
        let players = players.map(|id| id.filter(|id| bot_level(*id).is_none()));
        Seating { players, heeds_blocks: true, heeds_classes: true, is_public: false }
    }

    pub(crate) fn alone(player: Uuid) -> Seating {
        Seating::of([Some(player), None])
    }

    pub(crate) fn in_public(self, is_public: bool) -> Seating {
        Seating { is_public, ..self }
    }

    /// Neither a block nor a class stops a game that an organiser has paired. Only a teacher enters a class-only pupil.
    pub(in crate::store) fn at_opening(room: &Room) -> Seating {
        let is_chosen = room.settings.tournament.is_none();
        let is_public = room.settings.public;
        Seating { heeds_blocks: is_chosen, heeds_classes: is_chosen, is_public, ..Seating::of(room.players) }
    }

    /// A block doesn't stop someone who was given an unlisted room's link by its other player.
    pub(crate) fn at_join(settings: &RoomSettings, players: [Option<Uuid>; 2]) -> Seating {
        let heeds_blocks = settings.public || settings.reserved.is_some();
        Seating { heeds_blocks, is_public: settings.public, ..Seating::of(players) }
    }

    fn values(self) -> [Value; 5] {
        let Seating { players: [first, second], heeds_blocks, heeds_classes, is_public } = self;
        [first.into(), second.into(), heeds_blocks.into(), heeds_classes.into(), is_public.into()]
    }
}

/// Selects the barred ones among some rows. The count keeps Postgres from filtering players before it has locked them.
macro_rules! barred_seatings {
    ($before:literal, $rows:literal, $lock:literal) => {
        concat!(
            $before,
            "WITH seating (player0, player1, heeds_blocks, heeds_classes, is_public) AS (",
            $rows,
            ") SELECT player0 FROM seating WHERE 0 < (SELECT count(CASE WHEN banned_at IS NOT NULL OR kind = 'deleted' \
             THEN 1 END) FROM (SELECT kind, banned_at FROM players WHERE id IN (player0, player1)",
            $lock,
            ") AS seated) OR (heeds_blocks AND EXISTS (SELECT 1 FROM blocks WHERE NOT only_chat \
             AND ((player = player0 AND other = player1) OR (player = player1 AND other = player0)))) \
             OR (heeds_classes AND CASE WHEN is_public THEN ",
            any_class_only!("player0, player1"),
            " ELSE ",
            are_kept_apart!("player0", "player1"),
            " END)"
        )
    };
}

/// A statement that writes nothing, and breaks `NOT NULL` if any seating is barred. A `SELECT` would not do, since the
/// other writes of the journal's one statement must fail too.
pub(in crate::store) fn seating_guard(seatings: impl IntoIterator<Item = Seating>, is_postgres: bool) -> Bulk {
    let statement = match is_postgres {
        true => barred_seatings!("INSERT INTO departures (player) ", "{rows}", " FOR KEY SHARE"),
        false => barred_seatings!("INSERT INTO departures (player) ", "{rows}", ""),
    };
    Bulk::new(statement, seatings.into_iter().map(Seating::values))
}

fn select_if_barred(seating: Seating, locks: bool) -> Sql {
    let query = match locks {
        true => barred_seatings!("", "VALUES ($1, $2, $3, $4, $5)", " FOR KEY SHARE"),
        false => barred_seatings!("", "VALUES ($1, $2, $3, $4, $5)", ""),
    };
    seating.values().into_iter().fold(sql(query), Sql::bind)
}

/// The few players who could bar any seating.
static MAY_BAR: BatchedQuery = BatchedQuery {
    before_keys: "SELECT id FROM players WHERE (banned_at IS NOT NULL OR kind IN ('deleted', 'pupil') \
                  OR EXISTS (SELECT 1 FROM blocks WHERE player = id AND NOT only_chat)) AND id IN ",
    after_keys: "",
    key_column: "id",
};

impl Store {
    /// What the check would say now. For most players it costs only a share of a batched read.
    pub(crate) async fn is_barred(&self, seating: Seating) -> Result<bool, StoreError> {
        let [first, second] = seating.players;
        if tokio::try_join!(self.may_bar(first), self.may_bar(second))? == (false, false) {
            return Ok(false);
        }
        Ok(!self.fetch(select_if_barred(seating, false)).await?.is_empty())
    }

    async fn may_bar(&self, player: Option<Uuid>) -> Result<bool, StoreError> {
        let Some(player) = player else { return Ok(false) };
        Ok(!self.batched_reads().fetch(&MAY_BAR, Key::Id(player)).await?.is_empty())
    }
}

impl Tx {
    pub(crate) async fn is_barred(&mut self, seating: Seating) -> Result<bool, StoreError> {
        let query = select_if_barred(seating, matches!(self, Tx::Postgres(_)));
        Ok(!self.fetch(query).await?.is_empty())
    }

    /// False if any is barred, and then the transaction must be dropped.
    pub(crate) async fn admit_seatings(&mut self, seatings: Vec<Seating>) -> Result<bool, StoreError> {
        let guard = seating_guard(seatings, matches!(self, Tx::Postgres(_)));
        match self.execute_bulk(guard).await {
            Err(error) if error.is_not_null_violation() => Ok(false),
            outcome => outcome.map(|_| true),
        }
    }
}
