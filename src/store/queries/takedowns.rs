//! Taking games and lines of chat out of view.

use uuid::Uuid;

use crate::{
    store::db::{Store, StoreError, Tx, sql},
    support::time::Millis,
};

impl Store {
    /// No index leads from a match to its importer, so this tries each player's key.
    pub(crate) async fn importer_of(&self, room: Uuid, finished_at: Millis) -> Result<Option<Uuid>, StoreError> {
        let query = "SELECT p.id FROM players p WHERE 0 < (SELECT count(*) FROM participations k \
                     WHERE k.player = p.id AND k.finished_at = $1 AND k.id = $2) LIMIT 1";
        Ok(self.fetch_ids(sql(query).bind(finished_at).bind(room)).await?.pop())
    }
}

impl Tx {
    /// False if it was hidden already.
    pub(crate) async fn hide_match(&mut self, room: Uuid) -> Result<bool, StoreError> {
        let insert = sql("INSERT INTO hidden_matches (room) VALUES ($1) ON CONFLICT DO NOTHING");
        Ok(self.execute(insert.bind(room)).await? == 1)
    }

    /// Gives its author, if there was such a line. The room's chat and its seats' inboxes are read again on every node.
    pub(crate) async fn delete_line(
        &mut self,
        room: Uuid,
        seats: [Option<Uuid>; 2],
        line: Uuid,
        now: Millis,
    ) -> Result<Option<Uuid>, StoreError> {
        let delete = sql("DELETE FROM chat WHERE room = $1 AND id = $2 RETURNING author").bind(room).bind(line);
        let Some(deleted) = self.fetch(delete).await?.pop() else { return Ok(None) };
        let record = sql("INSERT INTO player_changes (at, id, subject, kind) VALUES ($1, $2, $3, 'chat')");
        self.execute(record.bind(now).bind(Uuid::new_v4()).bind(room)).await?;
        let touch = sql("UPDATE inbox_marks SET changed_at = $1, version = version + 1 WHERE room = $2 AND player IN ");
        self.execute(touch.bind(now).bind(room).push_list(seats.into_iter().flatten())).await?;
        deleted.get("author").map(Some)
    }
}
