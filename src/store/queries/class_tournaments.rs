//! What ties classes and their pupils to tournaments.

use uuid::Uuid;

use super::class_rules::any_class_only;
use crate::{
    domain::tournament::TournamentState,
    store::db::{Store, StoreError, Tx, sql},
    support::time::Millis,
    wire::EnteredClass,
};

/// A further condition on `tournaments t`, for the list that everyone sees.
pub(super) const NO_PRIVATE_PUPILS: &str = concat!(
    " AND NOT EXISTS (SELECT 1 FROM tournament_entrants e \
    JOIN class_pupils l ON l.player = e.player JOIN classes c ON c.id = l.class \
    WHERE e.tournament = t.id AND e.kind = 'pupil' AND (NOT c.open_play OR l.removed_at IS NOT NULL)) AND NOT ",
    any_class_only!("t.organiser")
);

impl Store {
    /// The unfinished tournament that a pupil should wait at: one that has been running since `active_since`, or else
    /// one that is open, or else one that was left running. One that is set to start after `starts_by` is left out.
    pub(crate) async fn current_tournament_of(
        &self,
        pupil: Uuid,
        class: Option<Uuid>,
        active_since: Millis,
        starts_by: Millis,
    ) -> Result<Option<Uuid>, StoreError> {
        let query = "SELECT id FROM tournaments \
            LEFT JOIN tournament_entrants ON tournament = id AND player = $1 AND kind = 'pupil' \
            WHERE (status = 'running' OR status = 'open' AND coalesce(starts_at, 0) < $3) AND id IN ";
        let query = sql(query).bind(pupil).bind(active_since).bind(starts_by);
        let query = match class {
            // Someone who was added to the class later has yet to enter.
            Some(class) => query.push("(SELECT tournament FROM tournament_classes WHERE class = $4)").bind(class),
            None => query.push("(SELECT tournament FROM tournament_entrants WHERE player = $1 AND kind = 'pupil')"),
        };
        let order = " ORDER BY CASE WHEN status = 'open' THEN 1 WHEN changed_at > $2 THEN 0 ELSE 2 END, \
                     coalesce(withdrawn, TRUE), id DESC LIMIT 1";
        Ok(self.fetch_ids(query.push(order)).await?.pop())
    }
}

const TOUCH: &str =
    "UPDATE tournaments SET version = version + 1 WHERE id IN (SELECT id FROM tournaments WHERE id IN (";

impl Tx {
    /// Fills in its classes and co-organisers.
    pub(super) async fn load_classes_of(&mut self, tournament: &mut TournamentState) -> Result<(), StoreError> {
        let query = "SELECT c.id, name, open_play, player FROM tournament_classes e JOIN classes c ON c.id = e.class \
                     JOIN class_teachers t ON t.class = c.id WHERE tournament = $1 ORDER BY c.id, player";
        for row in self.fetch(sql(query).bind(tournament.id)).await? {
            let class = EnteredClass { id: row.get("id")?, name: row.get("name")?, open_play: row.get("open_play")? };
            if !tournament.classes.contains(&class) {
                tournament.classes.push(class);
            }
            let teacher = row.get("player")?;
            if teacher != tournament.organiser.id && !tournament.co_organisers.contains(&teacher) {
                tournament.co_organisers.push(teacher);
            }
        }
        Ok(())
    }

    pub(crate) async fn link_classes(
        &mut self,
        tournament: Uuid,
        classes: impl IntoIterator<Item = Uuid>,
    ) -> Result<(), StoreError> {
        let rows = classes.into_iter().map(|class| [tournament.into(), class.into()]).collect();
        let insert = "INSERT INTO tournament_classes (tournament, class) {rows} ON CONFLICT DO NOTHING";
        self.execute_rows(insert, rows).await.map(drop)
    }

    /// Gives the heir those of the class's tournaments that a former teacher made, unless they teach another class there.
    pub(crate) async fn hand_over_tournaments(
        &mut self,
        class: Uuid,
        teacher: Uuid,
        heir: Uuid,
    ) -> Result<(), StoreError> {
        let update = "UPDATE tournaments SET organiser = $3 WHERE organiser = $2 \
            AND id IN (SELECT tournament FROM tournament_classes WHERE class = $1) \
            AND id NOT IN (SELECT tournament FROM class_teachers JOIN tournament_classes USING (class) WHERE player = $2)";
        self.execute(sql(update).bind(class).bind(teacher).bind(heir)).await.map(drop)
    }

    /// Raises the version, so that its followers read it again, and locks its row. Gives its organiser.
    pub(crate) async fn touch_tournament(&mut self, id: Uuid) -> Result<Option<Uuid>, StoreError> {
        let update = sql("UPDATE tournaments SET version = version + 1 WHERE id = $1 RETURNING organiser");
        self.fetch(update.bind(id)).await?.first().map(|row| row.get("organiser")).transpose()
    }

    /// The same for every tournament that shows this class, or one of these pupils.
    pub(crate) async fn touch_tournaments_of(
        &mut self,
        class: Option<Uuid>,
        pupils: &[Uuid],
    ) -> Result<(), StoreError> {
        let update = sql(TOUCH)
            .push_bind("SELECT tournament FROM tournament_classes WHERE class = ", class)
            .push(" UNION SELECT tournament FROM tournament_entrants WHERE player IN ")
            .push_list(pupils.iter().copied());
        let end = if let Tx::Postgres(_) = self { ") ORDER BY id FOR NO KEY UPDATE)" } else { "))" };
        self.execute(update.push(end)).await.map(drop)
    }
}
