//! How many a player has of each thing whose number is limited.

use uuid::Uuid;

use crate::store::db::{Sql, Store, StoreError, Tx, sql};

#[derive(Clone, Copy)]
pub(crate) enum Counted {
    UnfinishedRooms,
    UnfinishedTournaments,
    OpenChallenges,
    Bots,
    ScopedTokens,
    Blocks,
    Classes,
    OpenReports,
}

impl Counted {
    fn query(self, player: Uuid) -> Sql {
        let rows = match self {
            // A fixture counts for its opener alone.
            Counted::UnfinishedRooms => {
                "(SELECT id FROM rooms WHERE (player0 = $1 OR player1 = $1) \
                 AND 0 = (SELECT count(*) FROM fixtures WHERE room = rooms.id) \
                 UNION ALL SELECT room FROM fixtures WHERE opener = $1 AND status IN ('waiting', 'playing') \
                 AND 0 < (SELECT count(*) FROM rooms WHERE id = fixtures.room)) AS own"
            }
            Counted::UnfinishedTournaments => "tournaments WHERE organiser = $1 AND status <> 'finished'",
            Counted::OpenChallenges => "challenges WHERE maker = $1 AND status = 'open' AND fixture IS NULL",
            Counted::Bots => "accounts WHERE owner = $1",
            Counted::ScopedTokens => "scoped_tokens WHERE player = $1",
            Counted::Blocks => "blocks WHERE player = $1",
            Counted::Classes => "class_teachers WHERE player = $1",
            Counted::OpenReports => {
                "report_complaints JOIN reports ON id = report WHERE reporter = $1 AND closed_at IS NULL"
            }
        };
        sql("SELECT count(*) AS total FROM ").push(rows).bind(player)
    }
}

impl Store {
    pub(crate) async fn count(&self, counted: Counted, player: Uuid) -> Result<u32, StoreError> {
        Ok(self.fetch(counted.query(player)).await?.remove(0).get::<i64>("total")? as u32)
    }
}

impl Tx {
    pub(crate) async fn count(&mut self, counted: Counted, player: Uuid) -> Result<u32, StoreError> {
        Ok(self.fetch(counted.query(player)).await?.remove(0).get::<i64>("total")? as u32)
    }
}
