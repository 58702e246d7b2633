//! Whole tournaments, played with seeded random results.

mod arena;
mod faults;
mod formats;
mod results;
mod series;
mod swiss;

use std::collections::{HashMap, HashSet};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::json;
use uuid::Uuid;

use super::*;
use crate::{
    rules::{Outcome, Reason, Seat},
    wire::{EntrantKind, Player, Ruling, Tournament, TournamentStatus},
};

const NOW: i64 = 0;
const FIRST_WINS: Outcome = Outcome::win(Seat::First, Reason::Score);
const SECOND_WINS: Outcome = Outcome::win(Seat::Second, Reason::Score);
const ABORTED: Outcome = Outcome::no_winner(Reason::Aborted);
const DRAW: Outcome = Outcome::no_winner(Reason::Score);

struct Trial {
    tournament: TournamentState,
    rng: StdRng,
}

impl Trial {
    fn start(format: &str, count: usize, more: serde_json::Value) -> Trial {
        let mut trial = Trial::open(format, count, more);
        trial.begin(None);
        trial
    }

    fn open(format: &str, count: usize, more: serde_json::Value) -> Trial {
        Trial::seeded(format, count, more, count as u64)
    }

    fn seeded(format: &str, count: usize, more: serde_json::Value, seed: u64) -> Trial {
        let mut asked = json!({"name": "Cup", "game": "kalah", "format": format, "break_s": 0});
        asked.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        let settings =
            TournamentSettings::new(serde_json::from_value(asked).unwrap(), NOW, &Default::default()).unwrap();
        let tournament = TournamentState::new(Uuid::new_v4(), Player::guest(Uuid::nil(), "Host".into()), settings, NOW);
        let mut trial = Trial { tournament, rng: StdRng::seed_from_u64(seed) };
        (0..count).for_each(|_| trial.enter());
        trial
    }

    fn begin(&mut self, round: Option<u32>) {
        self.tournament.start(round).unwrap();
        self.tournament.advance(NOW, Uuid::new_v4);
    }

    fn view(&self) -> Tournament {
        self.tournament.view(NOW, &Default::default())
    }

    fn enter(&mut self) {
        let player = Player::guest(Uuid::new_v4(), self.tournament.entrants.len().to_string());
        self.tournament.enter(player, EntrantKind::Person, self.rng.random()).unwrap();
    }

    fn withdraw(&mut self, index: usize) {
        self.tournament.withdraw(self.tournament.entrants[index].player.id).unwrap();
    }

    /// Ends every game in progress, given its entrants by seat.
    fn end_games(&mut self, mut result: impl FnMut([usize; 2]) -> Outcome) {
        let results = self.tournament.live_games().map(|(room, seats, _)| (room, result(seats))).collect();
        self.tournament.record(&results);
        self.tournament.advance(NOW, Uuid::new_v4);
    }

    fn end_games_at_random(&mut self) {
        let busy: Vec<usize> = self.tournament.live_games().flat_map(|(_, seats, _)| seats).collect();
        assert_eq!(busy.iter().collect::<HashSet<_>>().len(), busy.len(), "someone is at two boards");
        let results = [FIRST_WINS, FIRST_WINS, SECOND_WINS, DRAW];
        let mut rng = StdRng::seed_from_u64(self.rng.random());
        self.end_games(|_| results[rng.random_range(..results.len())]);
    }

    fn play_out(mut self) -> TournamentState {
        for _ in 0..1000 {
            if self.tournament.status == TournamentStatus::Finished {
                return self.tournament;
            }
            self.end_games_at_random();
        }
        panic!("it doesn't end");
    }

    fn rule(&mut self, round: usize, winner: Option<Seat>) -> Result<(), String> {
        let mut ruled = self.tournament.clone();
        let room = ruled.rounds[round][0].legs[0].room.unwrap();
        ruled.rule(room, Ruling { winner, aborted: false }).map_err(|problem| problem.detail)?;
        ruled.advance(NOW, Uuid::new_v4);
        self.tournament = ruled;
        Ok(())
    }
}

fn pairs<'a>(pairings: impl IntoIterator<Item = &'a Pairing>) -> Vec<(usize, usize)> {
    pairings.into_iter().filter_map(|p| Some((p.first.min(p.second?), p.first.max(p.second?)))).collect()
}

fn distinct(pairs: &[(usize, usize)]) -> usize {
    pairs.iter().collect::<HashSet<_>>().len()
}
