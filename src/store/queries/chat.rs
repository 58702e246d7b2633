//! The lines of rooms' chat.

use uuid::Uuid;

use super::{
    class_rules::{any_class_only, are_kept_apart, or_stranger},
    players::{PLAYER, PlayerColumns},
};
use crate::{
    store::db::{Row, Sql, Store, StoreError, Tx, name_of, sql},
    support::time::{Calendar, Millis},
    wire::{ChatLine, Circle},
};

/// A line, and where it goes.
pub(crate) struct ChatRow {
    pub room: Uuid,
    pub at: Millis,
    pub line: ChatLine,
    /// The seats that had muted its author.
    pub muted_by: [bool; 2],
    /// Only its author's class may hear it.
    pub is_class_only: bool,
}

const LINES: &str = concat!(
    "SELECT room, chat.id, at, circle, text, phrase, muted0, muted1, author, name, kind, ",
    any_class_only!("author"),
    " AS is_class_only FROM chat JOIN players ON players.id = author WHERE "
);
const AUTHOR: PlayerColumns = PlayerColumns { id: "author", ..PLAYER };

fn chat_row(row: &Row, calendar: &Calendar) -> Result<ChatRow, StoreError> {
    let at = row.get("at")?;
    let line = ChatLine {
        id: row.get("id")?,
        created_at: calendar.timestamp(at),
        circle: row.get_enum("circle")?,
        text: row.get("text")?,
        phrase: row.get("phrase")?,
        from: AUTHOR.read(row)?,
    };
    let muted_by = [row.get("muted0")?, row.get("muted1")?];
    Ok(ChatRow { room: row.get("room")?, at, line, muted_by, is_class_only: row.get("is_class_only")? })
}

/// Selects the lines that a reader could hear if they muted nobody. The reader is `$3`.
fn audible(room: Uuid, circle: Circle, reader: Option<Uuid>) -> Sql {
    let query = sql(LINES).push(concat!(
        "room = $1 AND circle IN ($2, 'everyone') AND banned_at IS NULL AND kind <> 'deleted' AND NOT ",
        are_kept_apart!("$3", "author"),
    ));
    query.bind(room).bind(name_of(circle)).bind(or_stranger(reader))
}

impl Tx {
    /// `reader` is the player in whose inbox the line is to wait.
    pub(crate) async fn add_chat(&mut self, row: &ChatRow, reader: Option<Uuid>) -> Result<(), StoreError> {
        let ChatRow { room, at, line, muted_by, .. } = row;
        let insert = "INSERT INTO chat (room, at, id, author, circle, text, phrase, muted0, muted1) \
                      VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)";
        let insert = sql(insert).bind(*room).bind(*at).bind(line.id).bind(line.from.id);
        let insert = insert.bind(name_of(line.circle)).bind(line.text.as_str()).bind(line.phrase.as_deref());
        self.execute(insert.bind(muted_by[0]).bind(muted_by[1])).await?;
        if let Some(reader) = reader {
            self.mark_new_line(reader, *room, *at).await?;
        }
        Ok(())
    }
}

impl Store {
    /// The lines for a circle, but for those whose authors are banned, gone, muted by the reader or kept apart from
    /// them. Newest first.
    pub(crate) async fn chat_in(
        &self,
        room: Uuid,
        circle: Circle,
        reader: Option<Uuid>,
        limit: u32,
    ) -> Result<Vec<ChatRow>, StoreError> {
        let not_muted = " AND NOT EXISTS (SELECT 1 FROM blocks WHERE player = $3 AND other = author)";
        self.lines(audible(room, circle, reader).push(not_muted).push_bind(" ORDER BY at DESC LIMIT ", limit)).await
    }

    /// One line with so many on each side, or with no line the latest so many. Oldest first. It leaves out what
    /// [`Store::chat_in`] does, but for muted authors: a player may well mute first, and report afterwards.
    pub(crate) async fn chat_around(
        &self,
        room: Uuid,
        circle: Circle,
        reader: Uuid,
        line: Option<Uuid>,
        count: u32,
    ) -> Result<Vec<ChatRow>, StoreError> {
        let heard = || audible(room, circle, Some(reader));
        let before = " AND (at, chat.id) < ($4, $5) ORDER BY at DESC, chat.id DESC LIMIT $6";
        let onwards = " AND (at, chat.id) >= ($4, $5) ORDER BY at, chat.id LIMIT $6";
        let (at, id) = match line {
            Some(id) => match self.lines(heard().push_bind(" AND chat.id = ", id)).await?.first() {
                Some(row) => (row.at, id),
                None => return Ok(Vec::new()),
            },
            None => (Millis::MAX, Uuid::max()),
        };
        let mut rows = self.lines(heard().push(before).bind(at).bind(id).bind(count)).await?;
        rows.reverse();
        rows.extend(self.lines(heard().push(onwards).bind(at).bind(id).bind(count + 1)).await?);
        Ok(rows)
    }

    /// In every room, oldest first.
    pub(crate) async fn chat_since(&self, since: Millis) -> Result<Vec<ChatRow>, StoreError> {
        self.lines(sql(LINES).push("at > $1 ORDER BY at").bind(since)).await
    }

    /// Oldest first, by keyset paging from after a time and id.
    pub(crate) async fn chat_by(
        &self,
        author: Uuid,
        after: (Millis, Uuid),
        limit: u32,
    ) -> Result<Vec<ChatRow>, StoreError> {
        let query = sql(LINES).push("author = $1 AND (at, chat.id) > ($2, $3) ORDER BY at, chat.id LIMIT $4");
        self.lines(query.bind(author).bind(after.0).bind(after.1).bind(limit)).await
    }

    /// It is off once the tournament is deleted, since nobody is left to turn it off.
    pub(crate) async fn is_chat_off_in(&self, tournament: Uuid) -> Result<bool, StoreError> {
        Ok(self.fetch(sql("SELECT 1 FROM tournaments WHERE id = $1 AND chat").bind(tournament)).await?.is_empty())
    }

    async fn lines(&self, query: Sql) -> Result<Vec<ChatRow>, StoreError> {
        self.fetch(query).await?.iter().map(|row| chat_row(row, &self.calendar())).collect()
    }
}
