//! Who is still in a tournament, and who can take no more part in it.

use uuid::Uuid;

use super::{class_rules::any_class_only, players::PlayerColumns};
use crate::{
    domain::tournament::Absence,
    store::db::{Row, Store, StoreError, sql},
};

const HEIR: PlayerColumns = PlayerColumns { id: "heir_id", name: "heir_name", kind: "heir_kind" };

fn absentee(row: &Row) -> Result<(Uuid, Absence), StoreError> {
    let absence = match HEIR.read_optional(row)? {
        Some(heir) => Absence::Merged(heir),
        None if row.get::<bool>("is_gone")? => Absence::Deleted,
        None => Absence::Banned,
    };
    Ok((row.get("id")?, absence))
}

impl Store {
    /// Those of a tournament's entrants and its organiser who may not play. A class-only pupil may only if a teacher
    /// entered them, and one who was entered with a class only while they are in one that has entered.
    pub(crate) async fn absentees(&self, tournament: Uuid) -> Result<Vec<(Uuid, Absence)>, StoreError> {
        let query = concat!(
            "SELECT p.id, p.kind = 'deleted' OR d.player IS NOT NULL AS is_gone, \
                     h.id AS heir_id, h.name AS heir_name, h.kind AS heir_kind FROM players p \
                     LEFT JOIN departures d ON d.player = p.id AND d.finished_at IS NULL \
                     LEFT JOIN players h ON h.id = d.heir AND h.banned_at IS NULL AND h.kind <> 'deleted' \
                     WHERE (p.banned_at IS NOT NULL OR p.kind = 'deleted' OR (p.kind = 'pupil' AND EXISTS \
                     (SELECT 1 FROM tournament_entrants e WHERE e.tournament = $1 AND e.player = p.id \
                      AND e.kind <> 'pupil') AND ",
            any_class_only!("p.id"),
            ") OR p.id IN (SELECT player FROM tournament_entrants JOIN class_pupils USING (player) \
                      WHERE tournament = $1 AND kind = 'pupil' AND (removed_at IS NOT NULL \
                      OR class NOT IN (SELECT class FROM tournament_classes WHERE tournament = $1)))) AND p.id IN \
                     (SELECT player FROM tournament_entrants WHERE tournament = $1 \
                      UNION SELECT organiser FROM tournaments WHERE id = $1)"
        );
        self.fetch(sql(query).bind(tournament)).await?.iter().map(absentee).collect()
    }

    pub(crate) async fn has_banned_organiser(&self, tournament: Uuid) -> Result<bool, StoreError> {
        let query = "SELECT 1 FROM tournaments t JOIN players p ON p.id = organiser \
                     WHERE t.id = $1 AND p.banned_at IS NOT NULL";
        Ok(!self.fetch(sql(query).bind(tournament)).await?.is_empty())
    }

    pub(crate) async fn is_entrant(&self, tournament: Uuid, player: Uuid) -> Result<bool, StoreError> {
        let query = sql("SELECT 1 FROM tournament_entrants WHERE tournament = $1 AND player = $2");
        Ok(!self.fetch(query.bind(tournament).bind(player)).await?.is_empty())
    }

    pub(crate) async fn has_withdrawn(&self, tournament: Uuid, player: Uuid) -> Result<bool, StoreError> {
        let query = sql("SELECT 1 FROM tournament_entrants WHERE tournament = $1 AND player = $2 AND withdrawn");
        Ok(!self.fetch(query.bind(tournament).bind(player)).await?.is_empty())
    }
}
