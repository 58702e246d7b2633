//! An arena's automatic steps: who is free, when they are paired again, and who is paused.
//!
//! They read only the games in play and each entrant's [`ArenaEntry`](super::ArenaEntry), so the cost of a step doesn't
//! grow with the games that are over.

use std::collections::HashSet;

use uuid::Uuid;

use super::{Pairing, TournamentState, pairing};
use crate::{
    domain::bots::bot_level,
    rules::{Outcome, Reason},
    support::time::{Millis, SECOND},
};

/// Nobody begins games more often than this, which bounds what bots can store.
pub(crate) const ARENA_GAME_EVERY: Millis = SECOND;
/// An arena that has had this many games ends early.
const MOST_GAMES: u32 = 20_000;

impl TournamentState {
    /// Whether this player was paused for abandoning a game. They may come back even where entries are closed.
    pub fn is_paused(&self, player: Uuid) -> bool {
        self.entrant(player).is_some_and(|index| self.entrants[index].arena.is_paused)
    }

    pub(super) fn is_arena_full(&self) -> bool {
        self.entrants.iter().map(|entrant| entrant.arena.games).sum::<u32>() >= 2 * MOST_GAMES
    }

    /// Pairs those who are free, as a round of their own, and notes when to look again.
    pub(super) fn pair_free_entrants(&mut self, now: Millis) {
        let busy: HashSet<usize> = self.unfinished_games().flatten().collect();
        let mut ready = Vec::new();
        let mut resting_until = Vec::new();
        for (index, entrant) in self.entrants.iter_mut().enumerate() {
            let entry = &mut entrant.arena;
            if entrant.withdrawn || busy.contains(&index) {
                entry.free_since = None;
                continue;
            }
            entry.free_since.get_or_insert(now);
            match entry.paired_at.map(|at| at + ARENA_GAME_EVERY).filter(|&at| at > now) {
                Some(at) => resting_until.push(at),
                None => ready.push(index),
            }
        }
        let (mut pairings, rematches) = pairing::arena_wave(self, ready);
        let mut look_again_at = resting_until.iter().copied().min();
        for rematch in rematches {
            let free_since = rematch.entrants().filter_map(|index| self.entrants[index].arena.free_since).max();
            let at = free_since.unwrap_or(now) + self.rematch_wait();
            if at > now {
                look_again_at = look_again_at.into_iter().chain([at]).min();
            } else if resting_until.is_empty() {
                pairings.push(rematch);
            }
        }
        self.next_round_at = look_again_at;
        if !pairings.is_empty() {
            pairings.iter().for_each(|pairing| self.note_pairing(pairing, now));
            self.rounds.push(pairings);
        }
    }

    /// How long two who have just met wait for someone else. The more there are, the sooner someone comes.
    fn rematch_wait(&self) -> Millis {
        match self.present().len() {
            ..=2 => 0,
            3..=6 => 2 * SECOND,
            _ => 20 * SECOND,
        }
    }

    fn note_pairing(&mut self, pairing: &Pairing, now: Millis) {
        let Some([first, second]) = pairing.seats(0) else { return };
        self.entrants[first].arena.begin_game(second, true, now);
        self.entrants[second].arena.begin_game(first, false, now);
    }

    /// Whoever was away from a game would leave each next opponent idle too. A built-in bot is never away, only slow.
    pub(super) fn pause_absentees(&mut self, seats: [usize; 2], result: Outcome) {
        let absent = match result {
            Outcome { reason: Reason::Abandoned, winner: Some(winner) } => vec![seats[winner.other()]],
            Outcome { reason: Reason::Aborted, .. } => seats.to_vec(),
            _ => return,
        };
        for index in absent {
            let entrant = &mut self.entrants[index];
            if !entrant.withdrawn && bot_level(entrant.player.id).is_none() {
                entrant.withdrawn = true;
                entrant.arena.is_paused = true;
            }
        }
    }
}
