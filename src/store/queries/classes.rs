//! Classes and their teachers. A class is read whole.
//!
//! So that nodes don't deadlock, a transaction locks rows in this order: teachers, classes, tournaments, pupils.

use uuid::Uuid;

use super::players::PLAYER;
use crate::{
    domain::class::{ClassState, ListedPupil, PupilListing, Teacher},
    store::db::{Row, Sql, Store, StoreError, Tx, name_of, sql},
    support::time::Millis,
    wire::{ClassSettings, ClassSummary},
};

const CLASS: &str = "SELECT id, name, chat, open_play, archived_at IS NOT NULL AS archived FROM classes WHERE id = $1";
const TEACHERS: &str = "SELECT id, name, kind, banned_at IS NOT NULL AS is_barred \
                        FROM class_teachers JOIN players ON id = player WHERE class = $1 ORDER BY name, id";
const PUPILS: &str = "SELECT player, l.name, signed_in, removed_at IS NOT NULL AS is_removed, \
    CASE WHEN kind = 'pupil' AND banned_at IS NOT NULL THEN 'banned' ELSE kind END AS status \
    FROM class_pupils l JOIN players ON id = player WHERE class = $1 ORDER BY place, player";

fn settings(row: &Row) -> Result<ClassSettings, StoreError> {
    Ok(ClassSettings {
        id: row.get("id")?,
        name: row.get("name")?,
        archived: row.get("archived")?,
        chat: row.get_enum("chat")?,
        open_play: row.get("open_play")?,
    })
}

fn class_state(class: &[Row], teachers: &[Row], pupils: &[Row]) -> Result<Option<ClassState>, StoreError> {
    let Some(class) = class.first() else { return Ok(None) };
    let teacher = |row: &Row| Ok(Teacher { player: PLAYER.read(row)?, is_barred: row.get("is_barred")? });
    let pupil = |row: &Row| {
        Ok(ListedPupil {
            id: row.get("player")?,
            name: row.get("name")?,
            status: row.get_enum("status")?,
            signed_in: row.get("signed_in")?,
            is_removed: row.get("is_removed")?,
        })
    };
    Ok(Some(ClassState {
        settings: settings(class)?,
        teachers: teachers.iter().map(teacher).collect::<Result<_, StoreError>>()?,
        pupils: pupils.iter().map(pupil).collect::<Result<_, StoreError>>()?,
    }))
}

fn select_listing(player: Uuid) -> Sql {
    let query = "SELECT id, c.name, chat, open_play, archived_at IS NOT NULL AS archived, l.name AS listed_name, \
                 removed_at IS NOT NULL AS is_removed FROM class_pupils l JOIN classes c ON id = class \
                 WHERE player = $1";
    sql(query).bind(player)
}

fn listing(row: &Row) -> Result<PupilListing, StoreError> {
    Ok(PupilListing { class: settings(row)?, name: row.get("listed_name")?, is_removed: row.get("is_removed")? })
}

impl Store {
    pub(crate) async fn class(&self, id: Uuid) -> Result<Option<ClassState>, StoreError> {
        let class = self.fetch(sql(CLASS).bind(id)).await?;
        let teachers = self.fetch(sql(TEACHERS).bind(id)).await?;
        class_state(&class, &teachers, &self.fetch(sql(PUPILS).bind(id)).await?)
    }

    /// Newest first.
    pub(crate) async fn classes_of(&self, teacher: Uuid) -> Result<Vec<ClassSummary>, StoreError> {
        let query = "SELECT id, name, archived_at IS NOT NULL AS archived, \
                     (SELECT count(*) FROM class_pupils l WHERE l.class = id AND removed_at IS NULL) AS pupils \
                     FROM class_teachers JOIN classes ON id = class WHERE player = $1 ORDER BY id DESC";
        let summary = |row: &Row| {
            Ok(ClassSummary {
                id: row.get("id")?,
                name: row.get("name")?,
                archived: row.get("archived")?,
                pupils: row.get::<i64>("pupils")? as u32,
            })
        };
        self.fetch(sql(query).bind(teacher)).await?.iter().map(summary).collect()
    }

    /// The first of a teacher's classes whose id comes after this one.
    pub(crate) async fn next_class_of(&self, teacher: Uuid, after: Uuid) -> Result<Option<Uuid>, StoreError> {
        let query = "SELECT class AS id FROM class_teachers WHERE player = $1 AND class > $2 ORDER BY class LIMIT 1";
        Ok(self.fetch_ids(sql(query).bind(teacher).bind(after)).await?.pop())
    }

    pub(crate) async fn pupil_class(&self, player: Uuid) -> Result<Option<PupilListing>, StoreError> {
        self.fetch(select_listing(player)).await?.first().map(listing).transpose()
    }
}

impl Tx {
    pub(crate) async fn pupil_class(&mut self, player: Uuid) -> Result<Option<PupilListing>, StoreError> {
        self.fetch(select_listing(player)).await?.first().map(listing).transpose()
    }

    /// Makes every other change to the class wait for this transaction.
    pub(crate) async fn lock_class(&mut self, id: Uuid) -> Result<Option<ClassState>, StoreError> {
        let lock = if let Tx::Postgres(_) = self { " FOR UPDATE" } else { "" };
        let class = self.fetch(sql(CLASS).push(lock).bind(id)).await?;
        let teachers = self.fetch(sql(TEACHERS).bind(id)).await?;
        class_state(&class, &teachers, &self.fetch(sql(PUPILS).bind(id)).await?)
    }

    /// Adds the class, or changes it.
    pub(crate) async fn save_class(&mut self, class: &ClassSettings, now: Millis) -> Result<(), StoreError> {
        let upsert = "INSERT INTO classes (id, name, chat, open_play, archived_at, created_at) \
                      VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (id) DO UPDATE \
                      SET name = excluded.name, chat = excluded.chat, open_play = excluded.open_play, archived_at = \
                      CASE WHEN excluded.archived_at IS NOT NULL THEN coalesce(classes.archived_at, $6) END";
        let upsert = sql(upsert).bind(class.id).bind(class.name.as_str()).bind(name_of(class.chat));
        self.execute(upsert.bind(class.open_play).bind(class.archived.then_some(now)).bind(now)).await.map(drop)
    }

    /// Its pupils go by [`Tx::begin_pupil_erasures`].
    pub(crate) async fn delete_class(&mut self, id: Uuid) -> Result<(), StoreError> {
        for delete in [
            "DELETE FROM tournament_classes WHERE class = $1",
            "DELETE FROM class_teachers WHERE class = $1",
            "DELETE FROM classes WHERE id = $1",
        ] {
            self.execute(sql(delete).bind(id)).await?;
        }
        Ok(())
    }

    pub(crate) async fn add_teacher(&mut self, class: Uuid, player: Uuid) -> Result<(), StoreError> {
        let insert = sql("INSERT INTO class_teachers (class, player) VALUES ($1, $2) ON CONFLICT DO NOTHING");
        self.execute(insert.bind(class).bind(player)).await.map(drop)
    }

    pub(crate) async fn remove_teacher(&mut self, class: Uuid, player: Uuid) -> Result<(), StoreError> {
        let delete = sql("DELETE FROM class_teachers WHERE class = $1 AND player = $2");
        self.execute(delete.bind(class).bind(player)).await.map(drop)
    }
}
