//! A tournament's state: entrants, rounds and games. Scores are not stored, but computed from the games.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::TournamentSettings;
use crate::{
    rules::{Outcome, Seat},
    support::time::Millis,
    wire::{EntrantKind, Format, Player, TournamentStatus},
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TournamentState {
    pub id: Uuid,
    pub version: u32,
    pub organiser: Player,
    pub created_at: Millis,
    pub settings: TournamentSettings,
    pub status: TournamentStatus,
    /// Set during a break.
    pub next_round_at: Option<Millis>,
    /// In order of entry. Pairings name them by index, so none is removed after the start.
    pub entrants: Vec<Entrant>,
    pub rounds: Vec<Vec<Pairing>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entrant {
    pub player: Player,
    pub kind: EntrantKind,
    /// A random number, for seeding and for breaking ties in the pairing.
    pub lot: i64,
    /// How many rounds had begun when they first entered. It is 1 for a pupil who was withdrawn at the start.
    pub entered_after: u32,
    /// How many rounds had begun when they last entered.
    pub present_after: u32,
    pub withdrawn: bool,
    /// Whether a pupil has used their card.
    pub signed_in: bool,
}

/// Two entrants' meeting in a round, or a bye. It is stored as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pairing {
    /// Who has seat 0 in the first game. The seats swap with each further game.
    pub first: usize,
    pub second: Option<usize>,
    pub legs: Vec<Leg>,
}

/// One game of a pairing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Leg {
    /// None for a walkover.
    pub room: Option<Uuid>,
    /// How its room ended.
    pub played: Option<Outcome>,
    /// The organiser's result, which overrides `played`.
    pub ruling: Option<Outcome>,
}

impl Leg {
    pub fn result(&self) -> Option<Outcome> {
        self.ruling.or(self.played)
    }

    /// The room, until it is known to have ended.
    pub fn live_room(&self) -> Option<Uuid> {
        self.room.filter(|_| self.played.is_none())
    }

    /// None for a game that is in progress, or was aborted.
    pub fn half_points(&self, seat: Seat) -> Option<u8> {
        self.result()?.half_points(seat)
    }
}

impl Pairing {
    pub fn of(first: usize, second: Option<usize>) -> Pairing {
        Pairing { first, second, legs: Vec::new() }
    }

    /// The entrants by seat in this leg, unless it is a bye.
    pub fn seats(&self, leg: usize) -> Option<[usize; 2]> {
        let second = self.second?;
        Some(if leg.is_multiple_of(2) { [self.first, second] } else { [second, self.first] })
    }

    /// Each leg, with its entrants by seat.
    pub fn games(&self) -> impl Iterator<Item = ([usize; 2], &Leg)> {
        self.legs.iter().enumerate().filter_map(|(index, leg)| Some((self.seats(index)?, leg)))
    }

    /// What `first` and `second` scored in the first `legs` games.
    fn half_points_in(&self, legs: usize) -> [u32; 2] {
        let mut sums = [0; 2];
        for (seats, leg) in self.games().take(legs) {
            for seat in Seat::BOTH {
                sums[usize::from(seats[seat] != self.first)] += leg.half_points(seat).map_or(0, u32::from);
            }
        }
        sums
    }

    /// What `first` and `second` have scored, a bye included.
    pub fn half_points(&self, settings: &TournamentSettings) -> [u32; 2] {
        match (self.second, settings.format) {
            (None, Format::Swiss) => [2 * settings.games_per_pairing, 0],
            _ => self.half_points_in(self.legs.len()),
        }
    }

    /// Whether a game is due to begin: one of the scheduled games, or the decider of a level knockout tie.
    pub fn needs_leg(&self, settings: &TournamentSettings) -> bool {
        if self.second.is_none() || self.legs.iter().any(|leg| leg.result().is_none()) {
            return false;
        }
        let scheduled = settings.games_per_pairing as usize;
        let [first, second] = self.half_points_in(scheduled);
        self.legs.len() < scheduled
            || (settings.format == Format::Knockout && self.legs.len() == scheduled && first == second)
    }

    pub fn is_over(&self, settings: &TournamentSettings) -> bool {
        self.legs.iter().all(|leg| leg.result().is_some()) && !self.needs_leg(settings)
    }

    /// Who advances from a knockout tie that is over.
    pub fn winner(&self, settings: &TournamentSettings) -> Option<usize> {
        if settings.format != Format::Knockout || !self.is_over(settings) {
            return None;
        }
        let Some(second) = self.second else { return Some(self.first) };
        let scheduled = settings.games_per_pairing as usize;
        match self.half_points_in(scheduled) {
            [a, b] if a > b => Some(self.first),
            [a, b] if a < b => Some(second),
            // Moving first is an advantage, so the decider's seat 0 has to win it.
            _ => Some(self.seats(scheduled)?[self.legs[scheduled].result()?.winner.unwrap_or(Seat::Second)]),
        }
    }
}

impl TournamentState {
    pub fn new(id: Uuid, organiser: Player, settings: TournamentSettings, now: Millis) -> TournamentState {
        TournamentState {
            id,
            version: 0,
            organiser,
            created_at: now,
            settings,
            status: TournamentStatus::Open,
            next_round_at: None,
            entrants: Vec::new(),
            rounds: Vec::new(),
        }
    }

    pub fn pairings(&self) -> impl Iterator<Item = &Pairing> {
        self.rounds.iter().flatten()
    }

    /// The indexes of the entrants who have not withdrawn.
    pub fn present(&self) -> Vec<usize> {
        (0..self.entrants.len()).filter(|&index| !self.entrants[index].withdrawn).collect()
    }

    /// The index of this player's entry.
    pub fn entrant(&self, player: Uuid) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.player.id == player)
    }

    /// Whether a knockout's bracket has been drawn without this entrant, or without a newcomer.
    pub fn has_missed_draw(&self, entrant: Option<usize>) -> bool {
        let is_drawn = self.settings.format == Format::Knockout && !self.rounds.is_empty();
        is_drawn && entrant.is_none_or(|index| self.entrants[index].entered_after > 0)
    }

    /// Whether it is not too late for this entrant to come back, or for a newcomer to enter.
    pub fn is_in_time_to_enter(&self, entrant: Option<usize>) -> bool {
        self.status != TournamentStatus::Finished && !self.has_missed_draw(entrant)
    }

    pub fn is_round_over(&self) -> bool {
        self.rounds.last().into_iter().flatten().all(|pairing| pairing.is_over(&self.settings))
    }

    /// The games whose rooms are not known to have ended, with their entrants by seat.
    pub fn live_games(&self) -> impl Iterator<Item = (Uuid, [usize; 2], &Leg)> {
        self.pairings().flat_map(Pairing::games).filter_map(|(seats, leg)| Some((leg.live_room()?, seats, leg)))
    }

    pub fn live_rooms(&self) -> HashSet<Uuid> {
        self.live_games().map(|(room, ..)| room).collect()
    }

    /// The rooms that are still open although the organiser has set their result.
    pub fn overruled_rooms(&self) -> impl Iterator<Item = (Uuid, Outcome)> {
        self.live_games().filter_map(|(room, _, leg)| Some((room, leg.ruling?)))
    }
}
