//! Compares a move with the others that there were.

use super::{
    findings::{BetterMove, EqualMove, Gain, Judgement, ReviewedMove, SeedsLost},
    study::{Choice, Decision, has_proved_score},
};
use crate::engine::{Valuation, Verdict};

/// A seat that can expect this much is still in the game.
const STILL_IN_GAME: f64 = 0.45;
/// Estimates that differ by less than these say nothing: in expected points, and in the margin.
pub(super) const CLEAR_POINTS: f64 = 0.05;
const CLEAR_SEEDS: i32 = 2;
/// Proved scores that differ by less than this differ only by rounding.
const SAME_POINTS: f64 = 0.005;
/// A smaller board is judged as if it held this many, or every seed would be a blunder.
const FEWEST_SEEDS: u32 = 24;

/// Whether the seat seems to have a fair chance, or is proved to have some.
pub(super) fn is_in_game(value: Valuation) -> bool {
    value.score >= STILL_IN_GAME || has_proved_score(value) && value.score > 0.0
}

fn has_more_points(value: Valuation, than: Valuation) -> bool {
    value.score - than.score >= if are_proved(value, than) { SAME_POINTS } else { CLEAR_POINTS }
}

fn are_proved(first: Valuation, second: Valuation) -> bool {
    has_proved_score(first) && has_proved_score(second)
}

/// `seeds` is the number in the game, if it is a mancala.
pub(super) fn judge(decision: &Decision, seeds: Option<u32>) -> ReviewedMove {
    let played = decision.played_among(&decision.choices);
    let (best, better) = match &decision.against {
        Some((_, replies)) => better_reply(decision, replies),
        None => {
            let better = better_move(&decision.choices, played);
            (better.as_ref().map_or(played, |better| Choice { mv: better.mv, value: better.value }), better)
        }
    };
    let judgement = match best.value.score - played.value.score {
        _ if best.mv == played.mv => Judgement::Best,
        ..0.1 => Judgement::Good,
        ..0.2 => Judgement::Inaccuracy,
        ..0.4 => Judgement::Mistake,
        _ => Judgement::Blunder,
    };
    let position = decision.best_value();
    let gave_away_result = better.as_ref().is_some_and(|better| better.gain == Gain::Outcome);
    let is_best_known = are_proved(position, best.value) && !has_more_points(position, best.value);
    let seeds = seeds.zip(best.value.margin.zip(played.value.margin)).filter(|_| !decision.is_simultaneous);
    ReviewedMove {
        seat: decision.played.seat,
        mv: played.mv,
        value: played.value,
        best_move: best.mv,
        best_value: best.value,
        judgement,
        proved: gave_away_result || is_best_known && has_proved_score(played.value),
        seeds: seeds.map(|(seeds, (most, margin))| {
            let lost = (most - margin).max(0).unsigned_abs();
            let proved = played.value.exact && best.value.exact && position.exact;
            SeedsLost { lost, judgement: judge_seeds(lost, seeds), proved }
        }),
        against: decision.against.as_ref().map(|(theirs, _)| *theirs),
        better,
    }
}

/// By the share of all the seeds: under a twelfth, a sixth, a quarter, or more.
fn judge_seeds(lost: u32, seeds: u32) -> Judgement {
    match lost * 12 / seeds.max(FEWEST_SEEDS) {
        _ if lost == 0 => Judgement::Best,
        0 => Judgement::Good,
        1 => Judgement::Inaccuracy,
        2 => Judgement::Mistake,
        _ => Judgement::Blunder,
    }
}

/// The way in which `other` is better than `played`, if it is.
fn gain(other: Valuation, played: Valuation) -> Option<Gain> {
    if let Some((other, played)) = other.outcome.zip(played.outcome).filter(|(other, played)| other != played) {
        return (other > played).then_some(Gain::Outcome);
    }
    let seeds = other.margin.zip(played.margin).map(|(other, played)| other - played);
    // A mancala move that seems to lose too is better only if it saves seeds.
    if has_more_points(other, played) && (is_in_game(other) || seeds.is_none()) {
        return Some(Gain::Chances);
    }
    let risks_result = other.outcome.is_none() && played.outcome > Some(Verdict::Loss);
    if has_more_points(played, other) || risks_result {
        return None;
    }
    if let Some(seeds) = seeds {
        return (seeds >= if other.exact && played.exact { 1 } else { CLEAR_SEEDS }).then_some(Gain::Seeds);
    }
    match (other.outcome?, other.to_capture?, played.to_capture?) {
        (Verdict::Win, other, played) if other < played => Some(Gain::QuickerCapture),
        // A loser's move that is itself the next capture is no shorter defence.
        (Verdict::Loss, other, played) if other > played && played > 1 => Some(Gain::LongerDefence),
        _ => None,
    }
}

fn better_move(choices: &[Choice], played: Choice) -> Option<BetterMove> {
    let gains = choices.iter().filter_map(|choice| Some((gain(choice.value, played.value)?, *choice)));
    let order = |(gain, choice): &(Gain, Choice)| {
        // A gain that is proved goes before one that only seems larger.
        let is_sure = *gain == Gain::Chances && are_proved(choice.value, played.value);
        let rank = if is_sure { Gain::Outcome } else { *gain };
        (rank, choice.value.margin.filter(|_| *gain == Gain::Seeds), choice.value.sort_key())
    };
    // Of equals, this gives the first.
    let (gain, best) = gains.clone().rev().max_by_key(order)?;
    let is_proved = |value: Valuation| match gain {
        Gain::Outcome | Gain::Chances | Gain::Reply => are_proved(value, played.value),
        Gain::Seeds | Gain::LongerDefence | Gain::QuickerCapture => value.exact && played.value.exact,
    };
    let is_as_good = |value: Valuation| match gain {
        Gain::Outcome | Gain::Chances | Gain::Reply => !has_more_points(best.value, value),
        Gain::Seeds => value.margin >= best.value.margin,
        Gain::LongerDefence | Gain::QuickerCapture => value.to_capture == best.value.to_capture,
    };
    let proved = is_proved(best.value);
    let as_good = gains
        .filter(|(_, choice)| choice.mv != best.mv && is_as_good(choice.value))
        .map(|(_, choice)| EqualMove { mv: choice.mv, proved: proved && is_proved(choice.value) })
        .collect();
    Some(BetterMove { mv: best.mv, value: best.value, gain, proved, as_good })
}

/// For a simultaneous choice: the soundest choice that was open, and the better move. Neither does worse than the
/// one played against what the opponent chose, nor loses to it.
fn better_reply(decision: &Decision, replies: &[Choice]) -> (Choice, Option<BetterMove>) {
    let played = decision.played_among(&decision.choices);
    let result = decision.played_among(replies).value;
    let holds = |reply: &Choice| is_in_game(reply.value) && !has_more_points(result, reply.value);
    let open = decision.choices.iter().zip(replies).filter(|(_, reply)| holds(reply));
    let order = |(choice, reply): &(&Choice, &Choice)| {
        ((reply.value.score / CLEAR_POINTS).round() as i32, has_proved_score(reply.value), choice.value.sort_key())
    };
    let better = |gain: Gain, best: Choice, than: Valuation, others: Vec<Choice>| {
        let proved = are_proved(best.value, than);
        let as_good = others
            .into_iter()
            .filter(|other| other.mv != best.mv && !has_more_points(best.value, other.value))
            .map(|other| EqualMove { mv: other.mv, proved: proved && has_proved_score(other.value) })
            .collect();
        Some(BetterMove { mv: best.mv, value: best.value, gain, proved, as_good })
    };

    let rescues = open.clone().filter(|(_, reply)| !is_in_game(result) && has_more_points(reply.value, result));
    if let Some((choice, reply)) = rescues.clone().max_by_key(order) {
        let best = if has_more_points(choice.value, played.value) { *choice } else { played };
        return (best, better(Gain::Reply, *reply, result, rescues.map(|(_, reply)| *reply).collect()));
    }
    let sounder = open.filter(|(choice, _)| has_more_points(choice.value, played.value));
    let Some((best, _)) = sounder.clone().max_by_key(|(choice, _)| choice.value.sort_key()) else {
        return (played, None);
    };
    (*best, better(Gain::Chances, *best, played.value, sounder.map(|(choice, _)| *choice).collect()))
}
