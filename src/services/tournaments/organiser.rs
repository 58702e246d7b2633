//! The commands that only a tournament's organiser may give.

use uuid::Uuid;

use super::{Tournaments, entry_cost::bytes_of_change};
use crate::{
    domain::tournament::TournamentState,
    store::{Rounds, database_is_down},
    wire::{Ending, Problem, Ruling, TournamentChange},
};

impl Tournaments {
    pub(crate) async fn adjust(&self, id: Uuid, caller: Uuid, change: &TournamentChange) -> Result<(), Problem> {
        let adjust = |tournament: &mut TournamentState| {
            let old = tournament.settings.clone();
            tournament.adjust(change, self.store.now(), &self.store.calendar())?;
            match bytes_of_change(tournament, &old) {
                0 => Ok(()),
                bytes => self.limits.storage.spend(caller, bytes),
            }
        };
        self.as_organiser(id, caller, Rounds::ForPairing, adjust).await
    }

    pub(crate) async fn start_round(&self, id: Uuid, caller: Uuid, round: Option<u32>) -> Result<(), Problem> {
        self.as_organiser(id, caller, Rounds::ForPairing, |tournament| tournament.start(round)).await
    }

    pub(crate) async fn rule_on_game(&self, id: Uuid, caller: Uuid, game: Uuid, ruling: Ruling) -> Result<(), Problem> {
        self.as_organiser(id, caller, Rounds::All, |tournament| tournament.rule(game, ruling)).await
    }

    /// Ends it early: at once, or when the games in progress are over.
    pub(crate) async fn finish(&self, id: Uuid, caller: Uuid, ending: &Ending) -> Result<(), Problem> {
        if ending.wait {
            let stop_after_games = |tournament: &mut TournamentState| {
                if !ending.next_board {
                    tournament.drop_later_boards();
                }
                tournament.stop_after_games();
                Ok(())
            };
            self.as_organiser(id, caller, Rounds::ForPairing, stop_after_games).await
        } else {
            self.stop(id, caller, ending.next_board).await
        }
    }

    /// Its games stay in their players' histories. Those in progress are aborted first.
    pub(crate) async fn delete(&self, id: Uuid, caller: Uuid) -> Result<(), Problem> {
        self.stop(id, caller, false).await?;
        let mut tx = self.store.begin().await?;
        // While a room has yet to end, only its tournament can end it.
        if tx.delete_finished_tournament(id).await? { Ok(tx.commit().await?) } else { Err(database_is_down()) }
    }

    async fn stop(&self, id: Uuid, caller: Uuid, goes_on_to_next_board: bool) -> Result<(), Problem> {
        self.load_to_change(id, Rounds::ForPairing).await?.require_organiser(caller)?;
        self.call_off(id, goes_on_to_next_board).await
    }

    /// For a moderator, so it doesn't check who asks. No later board follows.
    pub(in crate::services) async fn end_now(&self, id: Uuid) -> Result<(), Problem> {
        self.call_off(id, false).await
    }

    /// A game that has ended by itself counts, though the sweeper had not yet recorded it.
    async fn call_off(&self, id: Uuid, goes_on_to_next_board: bool) -> Result<(), Problem> {
        let tournament = self.load_to_change(id, Rounds::ForPairing).await?;
        let results = self.results_of(&Vec::from_iter(tournament.live_rooms())).await?;
        let stop = |tournament: &mut TournamentState| {
            tournament.record(&results);
            if !goes_on_to_next_board {
                tournament.drop_later_boards();
            }
            tournament.stop();
            Ok(Vec::from_iter(tournament.live_rooms()))
        };
        let called_off = self.change(id, None, stop).await?;
        // One may have ended in the meantime, and the answer must show the final standings.
        self.record_results(id, called_off).await
    }

    async fn as_organiser(
        &self,
        id: Uuid,
        caller: Uuid,
        rounds: Rounds,
        command: impl Fn(&mut TournamentState) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let checked = |tournament: &mut TournamentState| {
            tournament.require_organiser(caller)?;
            command(tournament)
        };
        self.change_with(id, rounds, None, checked).await
    }
}
