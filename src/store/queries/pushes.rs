//! The queue of pushes. A row is written in the commit that causes it, and every later change is a compare-and-set, so
//! only one node sends it.

use uuid::Uuid;

use crate::{
    domain::push::{NewPush, PUSH_DELAY},
    store::db::{Bulk, Row, Sql, Store, StoreError, name_of, sql},
    support::time::Millis,
    wire::PushKind,
};

/// One push for one device.
#[derive(Clone)]
pub(crate) struct QueuedPush {
    pub subscription: Uuid,
    pub service: String,
    pub push: NewPush,
    pub due_at: Millis,
    pub attempts: u32,
}

/// For each of the players' subscriptions. A push replaces an unsent one of the same kind and subject.
pub(in crate::store) fn push_inserts(pushes: impl IntoIterator<Item = NewPush>) -> Bulk {
    let upsert = "INSERT INTO pushes (subscription, subject, kind, seq, turn, at, due_at, attempts) \
        WITH wanted (player, subject, kind, seq, turn, at, due_at) AS ({rows}) \
        SELECT s.id, subject, kind, seq, turn, at, due_at, 0 \
        FROM wanted JOIN push_subscriptions s ON s.player = wanted.player WHERE true \
        ON CONFLICT (subscription, subject, kind) DO UPDATE \
        SET seq = excluded.seq, turn = excluded.turn, at = excluded.at, due_at = excluded.due_at, attempts = 0";
    let rows = pushes.into_iter().map(|NewPush { player, kind, subject, seq, turn, at }| {
        [
            player.into(),
            subject.into(),
            name_of(kind).into(),
            seq.into(),
            turn.into(),
            at.into(),
            (at + PUSH_DELAY).into(),
        ]
    });
    Bulk::new(upsert, rows)
}

/// One whose subscription is gone has no service, and the nil player.
fn queued_push(row: &Row) -> Result<QueuedPush, StoreError> {
    let push = NewPush {
        player: row.get::<Option<Uuid>>("player")?.unwrap_or_default(),
        kind: row.get_enum("kind")?,
        subject: row.get("subject")?,
        seq: row.get::<i64>("seq")? as u32,
        turn: row.get::<i64>("turn")? as u32,
        at: row.get("at")?,
    };
    Ok(QueuedPush {
        subscription: row.get("subscription")?,
        service: row.get::<Option<String>>("service")?.unwrap_or_default(),
        push,
        due_at: row.get("due_at")?,
        attempts: row.get::<i64>("attempts")? as u32,
    })
}

impl QueuedPush {
    pub(crate) fn key(&self) -> (Uuid, Uuid, PushKind) {
        (self.subscription, self.push.subject, self.push.kind)
    }

    /// Limits a statement to this push, unless a newer one has replaced it.
    fn only_this(&self, statement: Sql) -> Sql {
        let NewPush { subject, kind, seq, at, .. } = self.push;
        let statement = statement.push_bind(" WHERE subscription = ", self.subscription);
        let statement = statement.push_bind(" AND subject = ", subject).push_bind(" AND kind = ", name_of(kind));
        statement.push_bind(" AND seq = ", seq).push_bind(" AND at = ", at)
    }

    fn deletion(&self) -> Sql {
        self.only_this(sql("DELETE FROM pushes"))
    }

    fn postponement(&self, due_at: Millis, attempts: u32) -> Sql {
        let update = sql("UPDATE pushes SET due_at = $1, attempts = $2").bind(due_at).bind(attempts);
        self.only_this(update).push_bind(" AND due_at = ", self.due_at)
    }
}

impl Store {
    /// The most overdue first, leaving out some services'.
    pub(crate) async fn pushes_due_by(
        &self,
        time: Millis,
        busy_services: &[String],
        limit: u32,
    ) -> Result<Vec<QueuedPush>, StoreError> {
        let query = "SELECT subscription, subject, kind, seq, turn, at, due_at, attempts, player, service \
                     FROM pushes LEFT JOIN push_subscriptions ON id = subscription WHERE due_at <= $1";
        let leave_out =
            |query: Sql, service: &String| query.push_bind(" AND coalesce(service, '') <> ", service.as_str());
        let query = busy_services.iter().fold(sql(query).bind(time), leave_out);
        let rows = self.fetch(query.push_bind(" ORDER BY due_at LIMIT ", limit)).await?;
        // A kind that this version doesn't know is left to a newer node.
        Ok(rows.iter().filter_map(|row| queued_push(row).ok()).collect())
    }

    /// Adds a push for one subscription, unless it has one of that kind and subject.
    pub(crate) async fn add_push(&self, subscription: Uuid, push: NewPush) -> Result<(), StoreError> {
        let insert = "INSERT INTO pushes (subscription, subject, kind, seq, turn, at, due_at, attempts) \
                      VALUES ($1, $2, $3, $4, $5, $6, $7, 0) ON CONFLICT DO NOTHING";
        let insert = sql(insert).bind(subscription).bind(push.subject).bind(name_of(push.kind));
        self.execute(insert.bind(push.seq).bind(push.turn).bind(push.at).bind(push.at + PUSH_DELAY)).await.map(drop)
    }

    /// Gives the push as it then stands, or None if it has changed since it was read.
    pub(crate) async fn postpone_push(
        &self,
        queued: &QueuedPush,
        due_at: Millis,
        attempts: u32,
    ) -> Result<Option<QueuedPush>, StoreError> {
        let is_changed = self.execute(queued.postponement(due_at, attempts)).await? == 1;
        Ok(is_changed.then(|| QueuedPush { due_at, attempts, ..queued.clone() }))
    }

    pub(crate) async fn remove_push(&self, queued: &QueuedPush) -> Result<(), StoreError> {
        self.execute(queued.deletion()).await.map(drop)
    }

    /// Removes some pushes, and postpones others.
    pub(crate) async fn remove_and_postpone_pushes(
        &self,
        removed: &[QueuedPush],
        postponed: &[QueuedPush],
        due_at: Millis,
    ) -> Result<(), StoreError> {
        let postponements = postponed.iter().map(|queued| queued.postponement(due_at, queued.attempts));
        let statements = Vec::from_iter(postponements.chain(removed.iter().map(QueuedPush::deletion)));
        // On Postgres, holding several rows at once could deadlock with the journal.
        if self.is_shared() || statements.is_empty() {
            for statement in statements {
                self.execute(statement).await?;
            }
            return Ok(());
        }
        let mut tx = self.begin().await?;
        for statement in statements {
            tx.execute(statement).await?;
        }
        tx.commit().await
    }

    /// Whether this room opened because the player accepted a challenge.
    pub(crate) async fn has_accepted(&self, player: Uuid, room: Uuid) -> Result<bool, StoreError> {
        let query = sql("SELECT 1 FROM challenges WHERE target = $1 AND room = $2 AND fixture IS NULL");
        Ok(!self.fetch(query.bind(player).bind(room)).await?.is_empty())
    }

    /// The turns and the challenges that wait for a player.
    pub(crate) async fn count_waiting(&self, player: Uuid) -> Result<u32, StoreError> {
        let query = "SELECT (SELECT count(*) FROM challenges WHERE target = $1 AND status = 'open') + \
            (SELECT count(*) FROM rooms WHERE (player0 = $1 OR player1 = $1) \
            AND ((SELECT to_move FROM events WHERE room = rooms.id ORDER BY seq DESC LIMIT 1) \
            & CASE WHEN player0 = $1 THEN 1 ELSE 2 END) <> 0) AS waiting";
        Ok(self.fetch(sql(query).bind(player)).await?.remove(0).get::<i64>("waiting")? as u32)
    }
}
