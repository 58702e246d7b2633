//! The commands that only a tournament's organiser may give. Each answers with the tournament as it then stands.

use uuid::Uuid;

use super::Tournaments;
use crate::{
    domain::tournament::TournamentState,
    wire::{Problem, Ruling, Tournament, TournamentChange},
};

impl Tournaments {
    pub(crate) async fn adjust(
        &self,
        id: Uuid,
        caller: Uuid,
        change: &TournamentChange,
    ) -> Result<Tournament, Problem> {
        let adjust = |tournament: &mut TournamentState| {
            tournament.adjust(change);
            Ok(())
        };
        self.as_organiser(id, caller, adjust).await
    }

    pub(crate) async fn start_round(&self, id: Uuid, caller: Uuid, round: Option<u32>) -> Result<Tournament, Problem> {
        self.as_organiser(id, caller, |tournament| tournament.start(round)).await
    }

    pub(crate) async fn rule_on_game(
        &self,
        id: Uuid,
        caller: Uuid,
        game: Uuid,
        ruling: Ruling,
    ) -> Result<Tournament, Problem> {
        self.as_organiser(id, caller, |tournament| tournament.rule(game, ruling)).await
    }

    /// Ends it early. A game that has just ended counts, though the sweeper has not yet recorded it.
    pub(crate) async fn finish(&self, id: Uuid, caller: Uuid) -> Result<Tournament, Problem> {
        let tournament = self.load(id).await?;
        tournament.require_organiser(caller)?;
        let results = self.results_of(&Vec::from_iter(tournament.live_rooms())).await?;
        let finish = |tournament: &mut TournamentState| {
            tournament.record(&results);
            tournament.stop();
            Ok(())
        };
        self.as_organiser(id, caller, finish).await
    }

    async fn as_organiser(
        &self,
        id: Uuid,
        caller: Uuid,
        command: impl Fn(&mut TournamentState) -> Result<(), Problem>,
    ) -> Result<Tournament, Problem> {
        let checked = |tournament: &mut TournamentState| {
            tournament.require_organiser(caller)?;
            command(tournament)
        };
        self.change(id, None, checked).await?;
        self.view(id).await
    }
}
