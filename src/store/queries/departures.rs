//! Players who are leaving: deleted, or merged into an account, which is then their heir.

use uuid::Uuid;

use super::players::SecretHash;
use crate::{
    store::db::{Row, Sql, Store, StoreError, Tx, sql},
    support::time::Millis,
};

/// Each row changes a page of the table and of each index, and a move on SQLite waits for them all.
const ROWS_AT_ONCE: u32 = 50;
const DEPARTURES: &str = "SELECT player, heir, games, finished_at IS NOT NULL AS is_finished FROM departures WHERE ";

#[derive(Clone, Copy)]
pub(crate) struct Departure {
    pub player: Uuid,
    pub heir: Option<Uuid>,
    /// How many have passed to the heir so far.
    pub games: u32,
    pub is_finished: bool,
}

fn departure(row: &Row) -> Result<Departure, StoreError> {
    Ok(Departure {
        player: row.get("player")?,
        heir: row.get("heir")?,
        games: row.get::<i64>("games")? as u32,
        is_finished: row.get("is_finished")?,
    })
}

impl Store {
    pub(crate) async fn departure(&self, player: Uuid) -> Result<Option<Departure>, StoreError> {
        self.fetch(sql(DEPARTURES).push_bind("player = ", player)).await?.first().map(departure).transpose()
    }

    pub(crate) async fn departure_by_token(&self, token: &SecretHash) -> Result<Option<Departure>, StoreError> {
        self.fetch(sql(DEPARTURES).push_bind("token_hash = ", &token[..])).await?.first().map(departure).transpose()
    }

    /// The unfinished ones that nobody has worked on since this time, the longest idle first.
    pub(crate) async fn stalled_departures(&self, since: Millis) -> Result<Vec<Departure>, StoreError> {
        let query = sql(DEPARTURES).push("finished_at IS NULL AND worked_at < $1 ORDER BY worked_at LIMIT $2");
        self.fetch(query.bind(since).bind(ROWS_AT_ONCE)).await?.iter().map(departure).collect()
    }

    /// Keeps other nodes from taking it up for a while.
    pub(crate) async fn renew_departure(&self, player: Uuid) -> Result<(), StoreError> {
        self.execute(self.departure_renewal(player)).await.map(drop)
    }

    pub(super) fn departure_renewal(&self, player: Uuid) -> Sql {
        sql("UPDATE departures SET worked_at = $1 WHERE player = $2").bind(self.now()).bind(player)
    }

    /// Some of the finished matches that a player sat in, by keyset paging from after a time and id.
    pub(crate) async fn matches_played(
        &self,
        player: Uuid,
        after: (Millis, Uuid),
    ) -> Result<Vec<(Millis, Uuid)>, StoreError> {
        let query = "SELECT finished_at, id FROM participations WHERE player = $1 AND (finished_at, id) > ($2, $3) \
                     AND opponent IS NOT NULL ORDER BY finished_at, id LIMIT $4";
        let rows = self.fetch(sql(query).bind(player).bind(after.0).bind(after.1).bind(ROWS_AT_ONCE)).await?;
        rows.iter().map(|row| Ok((row.get("finished_at")?, row.get("id")?))).collect()
    }

    /// Passes on some of a guest's imported matches and chat, which no log names. False once none was left.
    pub(crate) async fn transfer_some_rows(&self, guest: Uuid, heir: Uuid) -> Result<bool, StoreError> {
        let imports = "UPDATE participations SET player = $2 WHERE player = $1 AND (finished_at, id) IN \
                       (SELECT finished_at, id FROM participations WHERE player = $1 AND opponent IS NULL LIMIT $3)";
        let chat = "UPDATE chat SET author = $2 WHERE (room, at, id) IN \
                    (SELECT room, at, id FROM chat WHERE author = $1 LIMIT $3)";
        let mut tx = self.begin().await?;
        // This comes first, so that two nodes take turns.
        tx.execute(self.departure_renewal(guest)).await?;
        let imports = tx.execute(sql(imports).bind(guest).bind(heir).bind(ROWS_AT_ONCE)).await?;
        let lines = tx.execute(sql(chat).bind(guest).bind(heir).bind(ROWS_AT_ONCE)).await?;
        let count = sql("UPDATE departures SET games = games + $1 WHERE player = $2");
        tx.execute(count.bind(imports as i64).bind(guest)).await?;
        tx.commit().await?;
        Ok(imports + lines > 0)
    }
}

impl Tx {
    /// Signs the player out, and bars them as a ban does. Every room of theirs is stored by the time that this returns.
    /// A merge names the heir, and the token that proved the guest.
    pub(crate) async fn begin_departure(
        &mut self,
        player: Uuid,
        merge: Option<(Uuid, &SecretHash)>,
        now: Millis,
    ) -> Result<(), StoreError> {
        self.lock_against_seating(player).await?;
        let insert = "INSERT INTO departures (player, heir, token_hash, games, worked_at) VALUES ($1, $2, $3, 0, $4) \
                      ON CONFLICT DO NOTHING";
        let (heir, token) = merge.unzip();
        self.execute(sql(insert).bind(player).bind(heir).bind(token.map(|token| &token[..])).bind(now)).await?;
        self.revoke_tokens(player, None).await?;
        self.execute(sql("UPDATE players SET banned_at = $1 WHERE id = $2").bind(now).bind(player)).await?;
        self.cancel_challenges_of(player, now).await
    }

    pub(crate) async fn has_departure(&mut self, player: Uuid) -> Result<bool, StoreError> {
        Ok(!self.fetch(sql(DEPARTURES).push_bind("player = ", player)).await?.is_empty())
    }

    pub(crate) async fn finish_departure(&mut self, player: Uuid, now: Millis) -> Result<(), StoreError> {
        self.execute(sql("UPDATE players SET banned_at = NULL WHERE id = $1").bind(player)).await?;
        let update = sql("UPDATE departures SET finished_at = $1 WHERE player = $2");
        self.execute(update.bind(now).bind(player)).await.map(drop)
    }

    /// Gives the heir the guest's own mutes and blocks, as far as `most_new` allows, and all that others hold against
    /// the guest. Where both have one, a block outweighs a mute.
    pub(crate) async fn transfer_blocks(&mut self, guest: Uuid, heir: Uuid, most_new: u32) -> Result<(), StoreError> {
        let insert = || sql("INSERT INTO blocks (player, other, only_chat) SELECT ").bind(guest).bind(heir);
        let own = insert().push("$2, other, only_chat FROM blocks WHERE player = $1 AND other <> $2");
        let own = own.push_bind(" ORDER BY only_chat LIMIT ", most_new);
        let others = insert().push("player, $2, only_chat FROM blocks WHERE other = $1 AND player <> $2");
        let stronger = " ON CONFLICT (player, other) DO UPDATE SET only_chat = blocks.only_chat AND excluded.only_chat";
        self.execute(own.push(stronger)).await?;
        self.execute(others.push(stronger)).await?;
        self.execute(sql("DELETE FROM blocks WHERE other = $1").bind(guest)).await.map(drop)
    }

    /// Gives the heir the guest's open challenges, but for seeks and those between the two. Any that a block now stands
    /// against is cancelled.
    pub(crate) async fn transfer_challenges(&mut self, guest: Uuid, heir: Uuid, now: Millis) -> Result<(), StoreError> {
        self.transfer_fixtures(guest, heir, now).await?;
        for update in [
            "UPDATE challenges SET maker = $2, changed_at = $3 WHERE status = 'open' AND maker = $1 AND target <> $2",
            "UPDATE challenges SET target = $2, changed_at = $3 WHERE status = 'open' AND target = $1 AND maker <> $2",
        ] {
            self.execute(sql(update).bind(guest).bind(heir).bind(now)).await?;
        }
        let cancel = "UPDATE challenges SET status = 'cancelled', changed_at = $2 WHERE status = 'open' \
                      AND (maker = $1 OR target = $1 OR rival = $1) AND (target = rival \
                      OR EXISTS (SELECT 1 FROM blocks WHERE NOT only_chat AND ((player IN (maker, rival) \
                      AND other = target) OR (player = target AND other IN (maker, rival)))))";
        self.execute(sql(cancel).bind(heir).bind(now)).await.map(drop)
    }
}
