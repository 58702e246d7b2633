//! Keeps a Swiss out of dead ends. A round is taken only if the later rounds can still be paired with no repeat, no
//! second bye, and nobody in one seat three times running. A backtracking search finds such a schedule.
//!
//! The entrants are numbered by their place in the standings. In an odd field, the place after the last is the bye.

use super::seat_plan::SeatPlan;

/// A larger field has no dead ends. Even in round 30 everyone has yet to meet half of it, and by Dirac's theorem such a
/// field can always be paired.
pub(super) const MOST_PLACES: usize = 64;
/// The rounds whose seats are planned, this one included. Later ones leave freedom enough.
const SEATED_ROUNDS: usize = 4;
/// A search gives up after this many steps, as if there were no schedule.
const MOST_STEPS: u32 = 20_000;

/// A round's pairs of places, each by seat. The bye is the second of its pair.
pub(super) type Round = Vec<[usize; 2]>;

pub(super) struct Field {
    /// For each place, a bit for each place that it may still meet.
    pub unmet: Vec<u64>,
    /// Each entrant's `SeatHistory::streak`. The bye has none.
    pub streaks: Vec<i32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Seats {
    Ignored,
    /// This round's seats stay as they are given.
    Kept,
    Chosen,
}

impl Field {
    /// The first of the candidates that leads on as far as any round does, or else a round that the search found. Its
    /// seats are swapped only where the plan needs it. None if even this round must have a repeat or a second bye.
    pub fn choose(&self, rounds_left: usize, candidates: impl Iterator<Item = Round>) -> Option<Round> {
        let fewest_unmet = self.unmet.iter().map(|unmet| unmet.count_ones() as usize).min()?;
        let mut depths = (1..=rounds_left.min(fewest_unmet)).rev();
        let (rounds, unseated) = depths.find_map(|rounds| Some((rounds, self.search(&[], rounds, Seats::Ignored)?)))?;
        let (found, tries): (Round, &[Seats]) = match self.search(&[], rounds, Seats::Chosen) {
            Some(seated) => (seated, &[Seats::Kept, Seats::Chosen]),
            None => (unseated, &[Seats::Ignored]),
        };
        let mut viable = candidates.filter_map(|round| {
            self.search(&round, rounds, Seats::Ignored)?;
            tries.iter().find_map(|&seats| self.search(&round, rounds, seats))
        });
        Some(viable.next().unwrap_or(found))
    }

    /// The first round of a schedule of this many rounds that begins with the given pairs.
    fn search(&self, given: &[[usize; 2]], rounds: usize, seats: Seats) -> Option<Round> {
        let mut search = Search {
            unmet: self.unmet.clone(),
            entrants: self.streaks.len(),
            rounds,
            seats,
            pairs: Vec::new(),
            plan: SeatPlan::after(&self.streaks),
            steps_left: MOST_STEPS,
        };
        let is_found = given.iter().all(|&pair| search.push(pair)) && search.fill(0);
        is_found.then(|| search.first_round())
    }
}

struct Search {
    unmet: Vec<u64>,
    entrants: usize,
    rounds: usize,
    seats: Seats,
    /// The schedule so far, round after round.
    pairs: Vec<[usize; 2]>,
    plan: SeatPlan,
    steps_left: u32,
}

impl Search {
    fn boards(&self) -> usize {
        self.unmet.len() / 2
    }

    /// Completes the schedule, given who has yet to be paired in the current round. It pairs first the place that has
    /// the fewest choices, and tries its opponents from the top of the standings.
    fn fill(&mut self, mut unpaired: u64) -> bool {
        if self.pairs.len() == self.rounds * self.boards() {
            return true;
        }
        if unpaired == 0 {
            unpaired = u64::MAX >> (64 - self.unmet.len());
        }
        let choices = |place: usize| self.unmet[place] & unpaired;
        let Some(a) = places_in(unpaired).min_by_key(|&place| choices(place).count_ones()) else { return false };
        for b in places_in(choices(a)) {
            let Some(left) = self.steps_left.checked_sub(1) else { break };
            self.steps_left = left;
            if self.push([a.min(b), a.max(b)]) {
                if self.fill(unpaired & !(1 << a | 1 << b)) {
                    return true;
                }
                self.pop();
            }
        }
        false
    }

    /// False, with nothing changed, if the two may not meet next.
    fn push(&mut self, pair @ [a, b]: [usize; 2]) -> bool {
        let may_swap = self.seats == Seats::Chosen || self.pairs.len() >= self.boards();
        let is_allowed = self.unmet[a] & 1 << b != 0
            && (!self.needs_seats(pair) || self.plan.push(pair, may_swap, &mut self.steps_left));
        if is_allowed {
            self.toggle(pair);
            self.pairs.push(pair);
        }
        is_allowed
    }

    fn pop(&mut self) {
        let Some(pair) = self.pairs.pop() else { return };
        self.toggle(pair);
        if self.needs_seats(pair) {
            self.plan.pop();
        }
    }

    fn toggle(&mut self, [a, b]: [usize; 2]) {
        self.unmet[a] ^= 1 << b;
        self.unmet[b] ^= 1 << a;
    }

    /// For the pair that comes next in the schedule.
    fn needs_seats(&self, [_, second]: [usize; 2]) -> bool {
        self.seats != Seats::Ignored && second < self.entrants && self.pairs.len() < SEATED_ROUNDS * self.boards()
    }

    fn first_round(&self) -> Round {
        let mut seated = self.plan.seated();
        let by_seat = |&pair: &[usize; 2]| if pair[1] < self.entrants { seated.next().unwrap_or(pair) } else { pair };
        self.pairs[..self.boards()].iter().map(by_seat).collect()
    }
}

/// The set bits, lowest first.
fn places_in(set: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}
