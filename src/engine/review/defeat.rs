//! Why a match was lost, which moves cost most, and what the loser can try.

use std::cmp::Reverse;

use super::{
    findings::{Advice, AdviceKind, Defeat, DefeatCause, Gain, Judgement, ReviewedMove},
    judge::{CLEAR_POINTS, is_in_game},
    study::{Study, has_proved_score},
};
use crate::{
    engine::{Valuation, Verdict},
    rules::{Game, Seat},
};

const COSTLIEST_EACH: usize = 3;

/// A match whose moves have been judged.
pub(super) struct Judged<'a> {
    pub games: &'a [Game],
    pub study: &'a Study,
    pub moves: &'a [ReviewedMove],
    /// The moves before this one were given, and are nobody's fault.
    pub first: usize,
}

impl Judged<'_> {
    /// With the index of the move that lost, if one did.
    pub(super) fn defeat(&self, seat: Seat) -> (Defeat, Option<usize>) {
        let last = self.value(self.moves.len(), seat);
        if is_in_game(last) {
            let proved = has_proved_score(last);
            return (Defeat { seat, cause: DefeatCause::OffBoard, proved, advice: self.play_on(seat) }, None);
        }
        let last_chance = self.moves_of(seat).rfind(|at| self.was_a_chance(*at));
        let error = last_chance.and_then(|from| self.worst_error(seat, from));
        let after_race = self.games.iter().position(|game| !game.is_racing()).unwrap_or(self.moves.len());
        let is_lost_in_race = self.first < after_race
            && last_chance.is_none_or(|at| at < after_race)
            && !is_in_game(self.value(after_race, seat));

        let (cause, proved, losing_move) = match error {
            _ if is_lost_in_race => {
                let error = error.filter(|at| *at < after_race);
                (DefeatCause::Race, self.is_lost_from(after_race, seat), error)
            }
            Some(at) => (DefeatCause::Move, self.is_proved_to_lose(at), Some(at)),
            None if last_chance.is_none() && !is_in_game(self.value(self.first, seat)) => {
                (DefeatCause::Seat, self.is_lost_from(self.first, seat), None)
            }
            None => (DefeatCause::Unclear, false, None),
        };
        let lesson = losing_move.or(last_chance.filter(|at| is_lost_in_race && self.moves[*at].better.is_some()));
        let advice = self.advice(seat, lesson.or_else(|| self.by_cost(seat).first().copied()));
        (Defeat { seat, cause, proved, advice }, losing_move)
    }

    /// Each seat's few costliest moves, after the one that the advice is about.
    pub(super) fn costliest(&self, defeat: Option<Defeat>) -> Vec<usize> {
        let advice = defeat.map(|defeat| defeat.advice).filter(|advice| advice.kind == AdviceKind::BetterMove);
        let order = |at: &usize| (advice.is_none_or(|advice| advice.ply != *at), Reverse(self.cost(*at)));
        let of_seat = |seat: Seat| {
            let mut moves = self.by_cost(seat);
            moves.sort_by_key(order);
            moves.into_iter().take(COSTLIEST_EACH)
        };
        let mut costliest: Vec<usize> = Seat::BOTH.into_iter().flat_map(of_seat).collect();
        costliest.sort_by_key(order);
        costliest
    }

    /// Whether it is proved that the move gave away a chance, and that none came later.
    pub(super) fn is_proved_to_lose(&self, at: usize) -> bool {
        let made = &self.moves[at];
        let had_chance = has_proved_score(made.best_value) && is_in_game(made.best_value);
        had_chance && made.against.is_none() && self.is_lost_from(at + 1, made.seat)
    }

    /// Whether the seat is proved lost at `ply`, at each of its later moves, and at the end.
    fn is_lost_from(&self, ply: usize, seat: Seat) -> bool {
        let mut later = self.moves_of(seat).filter(|at| *at >= ply).chain([ply, self.moves.len()]);
        later.all(|at| self.value(at, seat).outcome == Some(Verdict::Loss))
    }

    fn value(&self, ply: usize, seat: Seat) -> Valuation {
        self.study.values[ply].for_seat(seat)
    }

    fn moves_of(&self, seat: Seat) -> impl DoubleEndedIterator<Item = usize> {
        (self.first..self.moves.len()).filter(move |at| self.moves[*at].seat == seat)
    }

    fn was_a_chance(&self, at: usize) -> bool {
        let made = &self.moves[at];
        let values = [Some(made.best_value), made.better.as_ref().map(|better| better.value)];
        values.into_iter().flatten().any(is_in_game)
    }

    /// The move at `from`, if it is proved to have lost. Otherwise the one from there on that gave most points away.
    fn worst_error(&self, seat: Seat, from: usize) -> Option<usize> {
        let points = |at: &usize| self.moves[*at].best_value.score - self.moves[*at].value.score;
        if self.moves[from].value.outcome == Some(Verdict::Loss) && self.moves[from].best_move != self.moves[from].mv {
            return Some(from);
        }
        let errors = self.moves_of(seat).filter(|at| *at >= from && points(at) >= CLEAR_POINTS);
        errors.max_by(|first, second| points(first).total_cmp(&points(second)))
    }

    /// The seat's moves that had a better one. A win that came late cost nothing.
    fn by_cost(&self, seat: Seat) -> Vec<usize> {
        let has_cost = |at: &usize| self.moves[*at].better.as_ref().is_some_and(|it| it.gain != Gain::QuickerCapture);
        let mut moves: Vec<usize> = self.moves_of(seat).filter(has_cost).collect();
        moves.sort_by_key(|at| Reverse(self.cost(*at)));
        moves
    }

    /// By what it did to the result, then by seeds, by points and by the steps of a defence.
    fn cost(&self, at: usize) -> (Judgement, u32, i32, i32) {
        let made = &self.moves[at];
        let best = made.best_value.sort_key();
        let played = made.value.sort_key();
        let seeds = made.seeds.map_or(0, |seeds| seeds.lost);
        (made.judgement.max(Judgement::Good), seeds, best.0 - played.0, best.2 - played.2)
    }

    fn advice(&self, seat: Seat, lesson: Option<usize>) -> Advice {
        if let Some((ply, better)) = lesson.and_then(|at| Some((at, self.moves[at].better.as_ref()?))) {
            return Advice { kind: AdviceKind::BetterMove, ply, mv: Some(better.mv), proved: better.proved };
        }
        let is_proved_best = |at: usize| {
            let decision = &self.study.decisions[at];
            let choices = decision.against.as_ref().map_or(&decision.choices, |(_, replies)| replies);
            let played = decision.played_among(choices).value;
            let is_no_better = |other: Valuation| match other.outcome == played.outcome {
                true => other.exact && other.sort_key() <= played.sort_key(),
                false => other.outcome.is_some() && other.outcome < played.outcome,
            };
            choices.len() == 1 || played.exact && choices.iter().all(|other| is_no_better(other.value))
        };
        let proved = self.moves_of(seat).all(is_proved_best);
        Advice { kind: AdviceKind::NothingBetter, ply: self.first, mv: None, proved }
    }

    /// It names a move only if the match ended on the seat's turn.
    fn play_on(&self, seat: Seat) -> Advice {
        let ply = self.moves.len();
        let best = self.study.last.moves.iter().find(|valued| valued.seat == seat);
        let value = best.map_or_else(|| self.value(ply, seat), |best| best.value);
        let proved = has_proved_score(value) && is_in_game(value);
        Advice { kind: AdviceKind::PlayOn, ply, mv: best.map(|best| best.mv), proved }
    }
}
