//! Challenges and seeks. Each leaves `open` once, by a compare-and-set.

use uuid::Uuid;

use super::{players::PlayerColumns, pushes::push_inserts};
use crate::{
    domain::push::NewPush,
    rules::Seat,
    store::db::{Row, Store, StoreError, Tx, name_of, sql, to_json},
    support::time::{Calendar, Millis},
    wire::{Challenge, ChallengeStatus, ReservedSeat, Wish},
};

/// An open seek, as pairing sees it.
#[derive(Clone, Debug)]
pub(crate) struct Seek {
    pub id: Uuid,
    pub maker: Uuid,
    pub wish: Wish,
    pub rating: i64,
    pub has_bot_offer: bool,
    pub created_at: Millis,
    pub expires_at: Millis,
}

/// One state of one challenge, and whom it concerns.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct ChallengeChange {
    id: Uuid,
    status: ChallengeStatus,
    bot: Option<i64>,
    pub players: [Option<Uuid>; 2],
}

const CHALLENGES: &str = "SELECT c.id, c.wish, c.status, c.bot, c.room, c.created_at, c.fixture, c.fixture_seat, \
    m.id AS maker_id, m.name AS maker_name, m.kind AS maker_kind, \
    t.id AS target_id, t.name AS target_name, t.kind AS target_kind, \
    r.id AS rival_id, r.name AS rival_name, r.kind AS rival_kind \
    FROM challenges c JOIN players m ON m.id = c.maker LEFT JOIN players t ON t.id = c.target \
    LEFT JOIN players r ON r.id = c.rival WHERE ";
const MAKER: PlayerColumns = PlayerColumns { id: "maker_id", name: "maker_name", kind: "maker_kind" };
const TARGET: PlayerColumns = PlayerColumns { id: "target_id", name: "target_name", kind: "target_kind" };
const RIVAL: PlayerColumns = PlayerColumns { id: "rival_id", name: "rival_name", kind: "rival_kind" };

pub(super) const CANCEL: &str =
    "UPDATE challenges SET status = 'cancelled', changed_at = $1 WHERE status = 'open' AND ";

fn wish(row: &Row) -> Result<Wish, StoreError> {
    serde_json::from_str(row.get("wish")?).map_err(|_| StoreError::Unknown("a challenge's game".to_owned()))
}

fn reserved_seat(row: &Row) -> Result<Option<ReservedSeat>, StoreError> {
    let Some(room) = row.get::<Option<Uuid>>("fixture")? else { return Ok(None) };
    let seat = Seat::try_from(row.get::<i64>("fixture_seat")?);
    let seat = seat.map_err(|_| StoreError::Unknown("a challenge's seat".to_owned()))?;
    Ok(Some(ReservedSeat { room, seat, opponent: RIVAL.read_optional(row)? }))
}

fn challenge(row: &Row, calendar: &Calendar) -> Result<Challenge, StoreError> {
    Ok(Challenge {
        id: row.get("id")?,
        wish: wish(row)?,
        status: row.get_enum("status")?,
        bot: row.get::<Option<i64>>("bot")?.map(|level| level as u8),
        fixture: reserved_seat(row)?,
        room: row.get("room")?,
        created_at: calendar.timestamp(row.get("created_at")?),
        from: MAKER.read(row)?,
        to: TARGET.read_optional(row)?,
    })
}

impl Store {
    pub(crate) async fn challenge(&self, id: Uuid) -> Result<Option<Challenge>, StoreError> {
        self.fetch(sql(CHALLENGES).push_bind("c.id = ", id))
            .await?
            .first()
            .map(|row| challenge(row, &self.calendar()))
            .transpose()
    }

    /// Those from or to a player that are open, or were closed after a time. The latest changed come first. A
    /// fixture's opener has the list of fixtures instead.
    pub(crate) async fn challenges_of(
        &self,
        player: Uuid,
        closed_after: Millis,
        limit: u32,
    ) -> Result<Vec<Challenge>, StoreError> {
        let query = sql(CHALLENGES).push(
            "((c.maker = $1 AND c.fixture IS NULL) OR c.target = $1) AND (c.status = 'open' OR c.changed_at > $2) \
             ORDER BY c.changed_at DESC LIMIT $3",
        );
        self.fetch(query.bind(player).bind(closed_after).bind(limit))
            .await?
            .iter()
            .map(|row| challenge(row, &self.calendar()))
            .collect()
    }

    pub(crate) async fn challenge_changes(&self, since: Millis) -> Result<Vec<ChallengeChange>, StoreError> {
        let query = sql("SELECT id, status, bot, maker, target FROM challenges WHERE changed_at > $1").bind(since);
        let change = |row: &Row| {
            let players = [row.get("maker")?, row.get("target")?];
            Ok(ChallengeChange { id: row.get("id")?, status: row.get_enum("status")?, bot: row.get("bot")?, players })
        };
        self.fetch(query).await?.iter().map(change).collect()
    }

    /// Oldest first.
    pub(crate) async fn open_seeks(&self, limit: u32) -> Result<Vec<Seek>, StoreError> {
        let query = "SELECT id, wish, maker, rating, bot IS NOT NULL AS has_bot_offer, created_at, expires_at \
                     FROM challenges WHERE status = 'open' AND target IS NULL ORDER BY created_at LIMIT $1";
        let seek = |row: &Row| {
            Ok(Seek {
                id: row.get("id")?,
                wish: wish(row)?,
                maker: row.get("maker")?,
                rating: row.get("rating")?,
                has_bot_offer: row.get("has_bot_offer")?,
                created_at: row.get("created_at")?,
                expires_at: row.get("expires_at")?,
            })
        };
        self.fetch(sql(query).bind(limit)).await?.iter().map(seek).collect()
    }

    pub(crate) async fn renew_seeks(&self, ids: Vec<Uuid>, expires_at: Millis) -> Result<(), StoreError> {
        let update = sql("UPDATE challenges SET expires_at = $1 WHERE id IN ").bind(expires_at);
        self.execute(update.push_list(ids)).await.map(drop)
    }

    pub(crate) async fn offer_bot(&self, seek: Uuid, level: u8) -> Result<(), StoreError> {
        let update = sql("UPDATE challenges SET bot = $1, changed_at = $2 WHERE id = $3 AND status = 'open'");
        self.execute(update.bind(level).bind(self.now()).bind(seek)).await.map(drop)
    }

    /// Reads before it writes, so that a quiet server writes nothing.
    pub(crate) async fn expire_challenges(&self) -> Result<(), StoreError> {
        const DUE: &str = " WHERE status = 'open' AND expires_at <= $1";
        if !self.fetch(sql("SELECT 1 FROM challenges").push(DUE).push(" LIMIT 1").bind(self.now())).await?.is_empty() {
            let update = sql("UPDATE challenges SET status = 'expired', changed_at = $1").push(DUE);
            self.execute(update.bind(self.now())).await?;
        }
        Ok(())
    }
}

impl Tx {
    pub(crate) async fn add_challenge(
        &mut self,
        new: &Challenge,
        rating: i64,
        now: Millis,
        lifetime: Millis,
    ) -> Result<(), StoreError> {
        let insert = "INSERT INTO challenges (id, maker, target, wish, rating, status, created_at, changed_at, expires_at, \
                      public) VALUES ($1, $2, $3, $4, $5, 'open', $6, $6, $6 + $7, $8)";
        let insert = sql(insert).bind(new.id).bind(new.from.id).bind(new.to.as_ref().map(|to| to.id));
        let insert = insert.bind(to_json(&new.wish)).bind(rating).bind(now).bind(lifetime).bind(new.wish.public);
        self.execute(insert).await?;
        let push = new.to.as_ref().map(|to| NewPush::challenge(new.id, to.id, now));
        self.execute_bulk(push_inserts(push)).await.map(drop)
    }

    /// False if it is no longer open.
    pub(crate) async fn close_challenge(
        &mut self,
        id: Uuid,
        status: ChallengeStatus,
        room: Option<Uuid>,
        now: Millis,
    ) -> Result<bool, StoreError> {
        let update = "UPDATE challenges SET status = $1, room = $2, changed_at = $3 \
                      WHERE id = $4 AND status = 'open' AND expires_at > $3";
        Ok(self.execute(sql(update).bind(name_of(status)).bind(room).bind(now).bind(id)).await? == 1)
    }

    /// Cancels the maker's challenge to this target, or with none, their seek.
    pub(crate) async fn cancel_challenge_to(
        &mut self,
        maker: Uuid,
        target: Option<Uuid>,
        now: Millis,
    ) -> Result<(), StoreError> {
        let update = sql(CANCEL).push("maker = $2 AND target IS NOT DISTINCT FROM $3 AND fixture IS NULL");
        self.execute(update.bind(now).bind(maker).bind(target)).await.map(drop)
    }

    /// Cancels whatever either has sent the other, and the challenges to a fixture between the two.
    pub(crate) async fn cancel_challenges_between(&mut self, pair: [Uuid; 2], now: Millis) -> Result<(), StoreError> {
        let between = "((target = $2 AND $3 IN (maker, rival)) OR (target = $3 AND $2 IN (maker, rival)))";
        self.execute(sql(CANCEL).push(between).bind(now).bind(pair[0]).bind(pair[1])).await.map(drop)
    }

    /// And the fixtures that the player has opened.
    pub(super) async fn cancel_challenges_of(&mut self, player: Uuid, now: Millis) -> Result<(), StoreError> {
        self.void_fixtures_of(player).await?;
        self.execute(sql(CANCEL).push("(maker = $2 OR target = $2 OR rival = $2)").bind(now).bind(player))
            .await
            .map(drop)
    }
}
