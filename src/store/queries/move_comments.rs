//! Agents' comments on their moves.

use uuid::Uuid;

use super::{class_rules::any_class_only, damage::unless_damaged};
use crate::{
    domain::room::{Comments, Room},
    store::db::{BatchedDelete, Bulk, Row, Store, StoreError, Tx, sql},
};

/// `$2` and `$3` are the room's players. A class-only pupil is shown no stranger's words.
const SHOWN: &str = concat!(
    "SELECT author, turn, text FROM move_comments WHERE room = $1 AND author IN ($2, $3) \
     AND (SELECT banned_at FROM players WHERE id = author) IS NULL \
     AND NOT EXISTS (SELECT 1 FROM hidden_matches WHERE room = $1) AND NOT ",
    any_class_only!("$2, $3")
);

#[derive(Clone, Debug)]
pub(crate) struct MoveComment {
    pub author: Uuid,
    pub room: Uuid,
    pub turn: u32,
    pub text: String,
}

/// A turn comes again after a repair, and its new comment then replaces the old.
pub(crate) fn comment_inserts<'a>(comments: impl Iterator<Item = &'a MoveComment>) -> Bulk {
    let upsert = "INSERT INTO move_comments (author, room, turn, text) {rows} \
                  ON CONFLICT (author, room, turn) DO UPDATE SET text = excluded.text";
    Bulk::new(
        upsert,
        comments.map(|new| [new.author.into(), new.room.into(), new.turn.into(), new.text.as_str().into()]),
    )
}

fn comment(row: &Row) -> Result<((Uuid, u32), String), StoreError> {
    Ok(((row.get("author")?, row.get::<i64>("turn")? as u32), row.get("text")?))
}

impl Store {
    /// Those that anyone may read. If they are damaged, the match is shown without them.
    pub(crate) async fn shown_comments(&self, room: &Room) -> Result<Comments, StoreError> {
        if !room.has_comments_to_show() {
            return Ok(Comments::new());
        }
        let rows = self.fetch(sql(SHOWN).bind(room.id).bind(room.players[0]).bind(room.players[1])).await;
        let comments: Result<Comments, StoreError> = rows.and_then(|rows| rows.iter().map(comment).collect());
        Ok(unless_damaged(comments)?.unwrap_or_default())
    }

    pub(crate) async fn delete_comments_by(&self, author: Uuid) -> Result<(), StoreError> {
        let delete = BatchedDelete {
            table: "move_comments",
            key: "author, room, turn",
            condition: "author = $1",
            parameter: Some(author.into()),
            order: "room",
        };
        self.delete_in_batches(&delete).await
    }
}

impl Tx {
    pub(super) async fn delete_comments_in(&mut self, room: &Room) -> Result<(), StoreError> {
        let delete = sql("DELETE FROM move_comments WHERE room = $1 AND author IN ").bind(room.id);
        self.execute(delete.push_list(room.players.into_iter().flatten())).await.map(drop)
    }
}
