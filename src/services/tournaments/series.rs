//! Reading and deleting a series as a whole. Each of its tournaments is run like any other.

use std::collections::HashSet;

use uuid::Uuid;

use super::Tournaments;
use crate::{
    domain::tournament::{series_sheet, series_table},
    support::heavy_reads::Reader,
    wire::{Code, Problem, Series},
};

fn no_such_series(id: Uuid) -> Problem {
    Code::NotFound.because(format!("there is no series {id}"))
}

impl Tournaments {
    /// The standings come from the followers' snapshots, so a course that keeps asking has each computed once.
    pub(crate) async fn series(&self, id: Uuid, reader: Reader) -> Result<Series, Problem> {
        let mut boards = Vec::new();
        let mut players = HashSet::new();
        for tournament in self.store.tournaments_of_series(id).await? {
            // It may have been deleted just now.
            if let Some(snapshot) = self.followers.latest(tournament.id, reader).await? {
                players.extend(snapshot.standings.iter().map(|placing| placing.player.id));
                boards.push((tournament, snapshot));
            }
        }
        let authors = self.store.agent_authors(&Vec::from_iter(players)).await?;
        let columns = boards.iter().map(|(tournament, snapshot)| (tournament, snapshot.standings.as_slice()));
        series_table(id, &Vec::from_iter(columns), &authors).ok_or_else(|| no_such_series(id))
    }

    /// With the series' name.
    pub(crate) async fn series_sheet(
        &self,
        id: Uuid,
        decimal_comma: bool,
        reader: Reader,
    ) -> Result<(String, Vec<u8>), Problem> {
        let series = self.series(id, reader).await?;
        let sheet = series_sheet(&series, decimal_comma);
        Ok((series.name, sheet))
    }

    /// The latest goes first. It is looked for anew each time, since a board may finish meanwhile.
    pub(crate) async fn delete_series(&self, id: Uuid, caller: Uuid) -> Result<(), Problem> {
        let mut outcome = Err(no_such_series(id));
        while let Some(latest) = self.store.tournaments_of_series(id).await?.pop() {
            self.delete(latest.id, caller).await?;
            outcome = Ok(());
        }
        outcome
    }
}
