//! Pairs the entrants of an arena who are free at one moment.

use super::{history::assign_seats, matching::cheapest_matching, seeding::lot};
use crate::domain::tournament::{Pairing, TournamentState};

// The costs. Each outweighs all those below it.

/// For each place in the queue, so that whoever has waited least is the one left out.
const QUEUE_PLACE: i128 = 1 << 48;
const SAME_SEAT_NEEDED: i128 = 1 << 32;
/// For each time that one is among the other's recent opponents.
const RECENT_OPPONENT: i128 = 1 << 16;
const SAME_SEAT_DUE: i128 = 1;

/// How many places down the queue an opponent is looked for.
const WINDOW: usize = 12;

/// The pairings, and then those of entrants for whom only their last opponent is left.
pub(in crate::domain::tournament) fn wave(
    tournament: &TournamentState,
    mut queue: Vec<usize>,
) -> (Vec<Pairing>, Vec<Pairing>) {
    let entry = |index: usize| &tournament.entrants[index].arena;
    queue.sort_by_key(|&index| (entry(index).free_since, entry(index).games, lot(tournament, index)));
    let have_just_met = |a: usize, b: usize| entry(a).last_opponent() == Some(b) || entry(b).last_opponent() == Some(a);
    let cost = |a: usize, b: usize| {
        let seats = [a, b].map(|index| entry(index).seats);
        let meetings = |a: usize, b: usize| entry(a).recent_opponents.iter().filter(|&&other| other == b).count();
        i128::from(seats[0].needs_same_seat(seats[1])) * SAME_SEAT_NEEDED
            + (meetings(a, b) + meetings(b, a)) as i128 * RECENT_OPPONENT
            + i128::from(seats[0].is_due_same_seat(seats[1])) * SAME_SEAT_DUE
    };
    let count = queue.len();
    let places = (0..count).flat_map(|early| (early + 1..count.min(early + 1 + WINDOW)).map(move |late| (early, late)));
    let candidates = places
        .filter(|&(early, late)| !have_just_met(queue[early], queue[late]))
        .map(|(early, late)| (early, late, (early + late) as i128 * QUEUE_PLACE + cost(queue[early], queue[late])));
    let pairs = cheapest_matching(candidates);

    let mut unpaired: Vec<Option<usize>> = queue.iter().copied().map(Some).collect();
    pairs.iter().flat_map(|&(early, late)| [early, late]).for_each(|place| unpaired[place] = None);
    let unpaired: Vec<usize> = unpaired.into_iter().flatten().collect();
    let pairing = |a: usize, b: usize| assign_seats(tournament, [a, b].map(|index| (index, entry(index).seats)));
    let pairings = pairs.into_iter().map(|(early, late)| pairing(queue[early], queue[late]));
    (pairings.collect(), unpaired.chunks_exact(2).map(|pair| pairing(pair[0], pair[1])).collect())
}
