//! Taking games and lines of chat out of view.

use uuid::Uuid;

use super::changes::Change;
use crate::{
    store::db::{StoreError, Tx, sql},
    support::time::Millis,
};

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
        self.record_change(Change::Chat(room), now).await?;
        let touch = sql("UPDATE inbox_marks SET changed_at = $1, version = version + 1 WHERE room = $2 AND player IN ");
        self.execute(touch.bind(now).bind(room).push_list(seats.into_iter().flatten())).await?;
        deleted.get("author").map(Some)
    }
}
