//! The standings: points, tie-breaks and ranks.

use super::{TournamentState, knockout_ranks::progress_by_entrant, scoring::ScoredPairing};
use crate::{
    domain::names::numbered_namesakes,
    rules::Seat,
    wire::{Format, Placing, TieBreak},
};

pub(super) fn tie_breaks(format: Format) -> &'static [TieBreak] {
    match format {
        Format::RoundRobin => &[TieBreak::HeadToHead, TieBreak::SonnebornBerger, TieBreak::Wins],
        Format::Swiss => &[TieBreak::Buchholz, TieBreak::SonnebornBerger, TieBreak::Wins],
        Format::Knockout => &[],
        Format::Arena => &[TieBreak::Wins, TieBreak::SonnebornBerger],
    }
}

/// One entrant's results. Points are sums of halves, so floats hold them exactly.
#[derive(Clone, Default)]
struct Totals {
    points: f64,
    wins: u32,
    draws: u32,
    losses: u32,
    /// Each opponent with whom anything was decided, and the points scored against them. A bye that scores counts as a
    /// meeting with oneself.
    meetings: Vec<(usize, f64)>,
}

/// Every entrant, best first, and equals in order of entry.
pub(super) fn standings(tournament: &TournamentState) -> Vec<Placing> {
    let totals = totals_by_entrant(tournament);
    let format = tournament.settings.format;
    let progress = (format == Format::Knockout).then(|| progress_by_entrant(tournament));
    let mut rows = Vec::new();
    for (index, label) in labels(tournament).into_iter().enumerate() {
        let entrant = &tournament.entrants[index];
        let own = &totals[index];
        let breaks: Vec<f64> = tie_breaks(format).iter().map(|&kind| tie_break(kind, own, &totals)).collect();
        let sort_key = match &progress {
            Some(progress) => (Some(progress[index]), Vec::new()),
            None => (None, [&[own.points], breaks.as_slice()].concat()),
        };
        let placing = Placing {
            rank: 0,
            player: entrant.player.clone(),
            label,
            kind: entrant.kind,
            number: index as u32 + 1,
            points: own.points,
            tie_breaks: breaks,
            wins: own.wins,
            draws: own.draws,
            losses: own.losses,
            withdrawn: entrant.withdrawn,
            may_return: entrant.withdrawn && tournament.is_in_time_to_enter(Some(index)),
            signed_in: entrant.signed_in,
        };
        rows.push((sort_key, placing));
    }
    rows.sort_by(|(a, _), (b, _)| b.partial_cmp(a).expect("points are numbers"));
    for place in 0..rows.len() {
        let is_shared = place > 0 && rows[place - 1].0 == rows[place].0;
        rows[place].1.rank = if is_shared { rows[place - 1].1.rank } else { place as u32 + 1 };
    }
    rows.into_iter().map(|(_, placing)| placing).collect()
}

/// Each entrant's name, with namesakes numbered in order of entry.
fn labels(tournament: &TournamentState) -> Vec<String> {
    numbered_namesakes(tournament.entrants.iter().map(|entrant| entrant.player.name.as_str()))
}

pub(super) fn points(half_points: u32) -> f64 {
    f64::from(half_points) / 2.0
}

fn totals_by_entrant(tournament: &TournamentState) -> Vec<Totals> {
    let mut totals = vec![Totals::default(); tournament.entrants.len()];
    for ScoredPairing { pairing, half_points, .. } in tournament.scored_pairings().filter(|scored| scored.is_decided) {
        let scored = half_points.map(points);
        let sides = [(Some(pairing.first), pairing.second), (pairing.second, Some(pairing.first))];
        for ((index, opponent), scored) in sides.into_iter().zip(scored) {
            let Some(index) = index else { continue };
            let own = &mut totals[index];
            own.points += scored;
            own.meetings.extend(opponent.or((scored > 0.0).then_some(index)).map(|other| (other, scored)));
        }
        for (seats, leg) in pairing.games() {
            for seat in Seat::BOTH {
                let own = &mut totals[seats[seat]];
                match leg.half_points(seat) {
                    Some(0) => own.losses += 1,
                    Some(1) => own.draws += 1,
                    Some(_) => own.wins += 1,
                    None => {}
                }
            }
        }
    }
    totals
}

fn tie_break(kind: TieBreak, own: &Totals, totals: &[Totals]) -> f64 {
    // Not `sum`: for no terms it gives -0.0, which would be displayed.
    let sum = |term: &dyn Fn(f64, f64) -> f64| {
        own.meetings.iter().fold(0.0, |sum, &(opponent, scored)| sum + term(totals[opponent].points, scored))
    };
    match kind {
        TieBreak::HeadToHead => sum(&|theirs, scored| if theirs == own.points { scored } else { 0.0 }),
        TieBreak::Buchholz => sum(&|theirs, _| theirs),
        TieBreak::SonnebornBerger => sum(&|theirs, scored| theirs * scored),
        TieBreak::Wins => own.wins.into(),
    }
}
