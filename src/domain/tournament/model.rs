//! A tournament's state: entrants, rounds and games. Scores are not stored, but computed from the games.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{TournamentSettings, seats::SeatHistory};
use crate::{
    rules::{Outcome, Reason, Seat},
    support::time::Millis,
    wire::{EnteredClass, EntrantKind, Format, Player, TournamentStatus},
};

/// How many of an entrant's latest opponents an arena remembers.
const RECENT_OPPONENTS: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TournamentState {
    pub id: Uuid,
    pub version: u32,
    pub organiser: Player,
    pub classes: Vec<EnteredClass>,
    /// The teachers of those classes, but for the organiser.
    pub co_organisers: Vec<Uuid>,
    pub created_at: Millis,
    /// The id of the first tournament of its series, if it is part of one.
    pub series: Option<Uuid>,
    pub settings: TournamentSettings,
    pub status: TournamentStatus,
    /// Set during a break. In an arena, when those who wait may next be paired.
    pub next_round_at: Option<Millis>,
    /// When an arena's time is up. It is set at the start.
    pub ends_at: Option<Millis>,
    /// No game begins any more, and it finishes when those in play have.
    pub is_ending: bool,
    /// In order of entry. Pairings name them by index, so none is removed after the start.
    pub entrants: Vec<Entrant>,
    /// In an arena each wave of pairings is a round, and those that are over may have been left empty on loading.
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
    /// Their current rating in the game. It is loaded only to pair a seeded tournament.
    pub rating: Option<i64>,
    pub arena: ArenaEntry,
}

/// All that an arena needs to pair an entrant. It is stored as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ArenaEntry {
    pub games: u32,
    pub seats: SeatHistory,
    /// The latest is last.
    pub recent_opponents: Vec<usize>,
    pub paired_at: Option<Millis>,
    /// None while they play, or are withdrawn.
    pub free_since: Option<Millis>,
    /// Whether they are withdrawn only because they abandoned a game.
    pub is_paused: bool,
}

impl ArenaEntry {
    pub(super) fn last_opponent(&self) -> Option<usize> {
        self.recent_opponents.last().copied()
    }

    pub(super) fn begin_game(&mut self, opponent: usize, is_first: bool, now: Millis) {
        self.games += 1;
        self.seats.add(is_first);
        if self.recent_opponents.len() == RECENT_OPPONENTS {
            self.recent_opponents.remove(0);
        }
        self.recent_opponents.push(opponent);
        self.paired_at = Some(now);
        self.free_since = None;
    }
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
    /// Whether the tournament's end aborted it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_called_off: bool,
}

impl Leg {
    pub(super) fn set_ruling(&mut self, ruling: Option<Outcome>) {
        self.ruling = ruling;
        self.is_called_off &= self.result().is_some_and(|result| result.reason == Reason::Aborted);
    }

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

    pub(super) fn games_mut(&mut self) -> impl Iterator<Item = ([usize; 2], &mut Leg)> {
        let seats = [self.seats(0), self.seats(1)];
        self.legs.iter_mut().enumerate().filter_map(move |(index, leg)| Some((seats[index % 2]?, leg)))
    }

    /// A random number that all its games share: the random half of its first room's id. It is 0 until it has a room.
    pub fn lot(&self) -> u64 {
        self.legs.iter().find_map(|leg| leg.room).map_or(0, |room| room.as_u64_pair().1)
    }

    pub(super) fn entrants(&self) -> impl Iterator<Item = usize> + use<> {
        std::iter::once(self.first).chain(self.second)
    }

    pub(super) fn has_decided_game(&self) -> bool {
        self.legs.iter().any(|leg| leg.half_points(Seat::First).is_some())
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

    pub(super) fn half_points_in_games(&self) -> [u32; 2] {
        self.half_points_in(self.legs.len())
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

    /// Who fills this knockout tie's place in the next round, once it is over. If nobody has won it, that is the
    /// decider's seat 1, who forfeits there if they have withdrawn.
    pub(super) fn carried_on(&self, settings: &TournamentSettings) -> Option<usize> {
        let scheduled = settings.games_per_pairing as usize;
        let is_cut_short = self.legs.iter().take(scheduled).any(|leg| leg.is_called_off);
        if settings.format != Format::Knockout || !self.is_over(settings) || is_cut_short {
            return None;
        }
        let Some(second) = self.second else { return Some(self.first) };
        match self.half_points_in(scheduled) {
            [a, b] if a > b => Some(self.first),
            [a, b] if a < b => Some(second),
            // Moving first is an advantage, so the decider's seat 0 has to win it.
            _ => Some(self.seats(scheduled)?[self.legs[scheduled].result()?.winner.unwrap_or(Seat::Second)]),
        }
    }

    /// Who has won this knockout tie: by its scheduled games, or by a decider that was not aborted.
    pub(super) fn winner(&self, settings: &TournamentSettings) -> Option<usize> {
        let carried_on = self.carried_on(settings)?;
        let scheduled = settings.games_per_pairing as usize;
        let [first, second] = self.half_points_in(scheduled);
        let is_decider_aborted = self.legs.get(scheduled).is_some_and(|leg| leg.half_points(Seat::First).is_none());
        (first != second || !is_decider_aborted).then_some(carried_on)
    }
}

impl TournamentState {
    pub fn new(id: Uuid, organiser: Player, settings: TournamentSettings, now: Millis) -> TournamentState {
        TournamentState {
            id,
            version: 0,
            organiser,
            classes: Vec::new(),
            co_organisers: Vec::new(),
            created_at: now,
            series: (!settings.later_boards.is_empty()).then_some(id),
            settings,
            status: TournamentStatus::Open,
            next_round_at: None,
            ends_at: None,
            is_ending: false,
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
        self.status != TournamentStatus::Finished && !self.is_ending && !self.has_missed_draw(entrant)
    }

    pub fn is_round_over(&self) -> bool {
        self.rounds.last().into_iter().flatten().all(|pairing| pairing.is_over(&self.settings))
    }

    /// The entrants, by seat, of each game that has no result yet.
    pub(super) fn unfinished_games(&self) -> impl Iterator<Item = [usize; 2]> {
        self.pairings().flat_map(Pairing::games).filter(|(_, leg)| leg.result().is_none()).map(|(seats, _)| seats)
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
