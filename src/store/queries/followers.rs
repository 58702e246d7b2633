//! What a node asks about the tournaments that are followed through it: whether they have changed, and who is
//! connected elsewhere.

use std::collections::HashMap;

use uuid::Uuid;

use crate::{
    store::db::{Row, Store, StoreError, Value, sql, to_json},
    support::time::Millis,
};

/// Differs whenever a tournament may look different. The version alone would not do: it comes round again after a
/// backup is restored, and a rename doesn't raise that of a finished tournament.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct TournamentStamp {
    version: i64,
    changed_at: Millis,
    organiser_changed_at: Option<Millis>,
    sum_of_entrants_changed_at: Option<i64>,
}

const STAMPS: &str = "SELECT t.id, t.version, t.changed_at, \
    (SELECT o.changed_at FROM players o WHERE o.id = t.organiser) AS organiser_changed_at, \
    (SELECT CAST(sum(p.changed_at) AS BIGINT) FROM tournament_entrants e JOIN players p ON p.id = e.player \
     WHERE e.tournament = t.id) AS entrants_changed_at \
    FROM tournaments t WHERE t.id IN ";

fn stamp(row: &Row) -> Result<(Uuid, TournamentStamp), StoreError> {
    let stamp = TournamentStamp {
        version: row.get("version")?,
        changed_at: row.get("changed_at")?,
        organiser_changed_at: row.get("organiser_changed_at")?,
        sum_of_entrants_changed_at: row.get("entrants_changed_at")?,
    };
    Ok((row.get("id")?, stamp))
}

impl Store {
    /// Those that don't exist are left out.
    pub(crate) async fn tournament_stamps(&self, ids: Vec<Uuid>) -> Result<HashMap<Uuid, TournamentStamp>, StoreError> {
        self.fetch(sql(STAMPS).push_list(ids)).await?.iter().map(stamp).collect()
    }

    /// Replaces what this node has said of each of these tournaments.
    pub(crate) async fn set_connected_entrants(
        &self,
        node: i64,
        by_tournament: Vec<(Uuid, Vec<Uuid>)>,
        expires_at: Millis,
    ) -> Result<(), StoreError> {
        let rows = by_tournament.into_iter().map(|(tournament, players)| -> [Value; 4] {
            [tournament.into(), node.into(), to_json(&players).into(), expires_at.into()]
        });
        let upsert = "INSERT INTO connected_entrants (tournament, node, players, expires_at) {rows} \
                      ON CONFLICT (tournament, node) \
                      DO UPDATE SET players = excluded.players, expires_at = excluded.expires_at";
        let mut tx = self.begin().await?;
        tx.execute_rows(upsert, rows.collect()).await?;
        tx.commit().await
    }

    /// By tournament, those who are connected to any node but this one.
    pub(crate) async fn entrants_connected_elsewhere(
        &self,
        node: i64,
        tournaments: Vec<Uuid>,
    ) -> Result<HashMap<Uuid, Vec<Uuid>>, StoreError> {
        let query = "SELECT tournament, players FROM connected_entrants \
                     WHERE node <> $1 AND expires_at > $2 AND tournament IN ";
        let mut connected = HashMap::<Uuid, Vec<Uuid>>::new();
        for row in self.fetch(sql(query).bind(node).bind(self.now()).push_list(tournaments)).await? {
            let players: Vec<Uuid> = serde_json::from_str(row.get("players")?).unwrap_or_default();
            connected.entry(row.get("tournament")?).or_default().extend(players);
        }
        Ok(connected)
    }
}
