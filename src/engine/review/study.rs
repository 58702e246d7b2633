//! Values every choice of a match. What is proved of one position is carried to its neighbours.

use std::time::Instant;

use super::findings::Review;
use crate::{
    engine::{Analysis, Analyst, Valuation, Verdict, analysis::best_of},
    rules::{Game, Move, SeatMove},
};

/// A search divides its time, so one that took this fraction of it may have been stopped by the clock.
const SHORT_OF_TIME: u32 = 3;

/// A legal move, and its value for the seat that makes it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub mv: Move,
    pub value: Valuation,
}

/// A move that was played, among those that could have been.
pub(super) struct Decision {
    pub played: SeatMove,
    /// A simultaneous choice is valued against the opponent's best mix.
    pub choices: Vec<Choice>,
    pub is_simultaneous: bool,
    /// The opponent's simultaneous choice, and the value of each of `choices` against it.
    pub against: Option<(Move, Vec<Choice>)>,
}

impl Decision {
    pub(super) fn played_among(&self, choices: &[Choice]) -> Choice {
        *choices.iter().find(|choice| choice.mv == self.played.mv).expect("the move was legal")
    }

    /// What the best of the choices is worth.
    pub(super) fn best_value(&self) -> Valuation {
        best_of(self.choices.iter().map(|choice| choice.value))
    }
}

pub(super) struct Study {
    /// For seat 0: the start's value, then one after each move.
    pub values: Vec<Valuation>,
    pub decisions: Vec<Decision>,
    /// Of the position in which the match ended.
    pub last: Analysis,
    /// How many searches ran short of time.
    pub cut_short: u32,
}

impl Study {
    /// `games` holds the start, then the game after each of `moves`. What `earlier` proved stays proved.
    pub(super) fn of(
        analyst: &mut Analyst,
        games: &[Game],
        moves: &[SeatMove],
        earlier: Option<&Review>,
        nodes: u64,
        end: Instant,
    ) -> Study {
        let earlier = earlier.filter(|earlier| earlier.moves.len() == moves.len());
        let known = |at: usize, value| earlier.map_or(value, |earlier| with_proof(value, earlier.values[at]));
        // The early positions are the hard ones, so they get the most time.
        let deadline = |at: usize| share(end, 2, at as u32 + 2);
        let mut searches = Searches { analyst, nodes, cut_short: 0 };
        let last = searches.analyse(&games[moves.len()], deadline(moves.len()));
        let mut values = vec![known(moves.len(), last.value); games.len()];
        let mut decisions = Vec::new();
        // From the end backwards, so that what is proved of each position helps with the one before.
        for (at, played) in moves.iter().enumerate().rev() {
            let (mut decision, mut value) = searches.decision(&games[at], *played, moves.get(at + 1), deadline(at));
            if let Some((_, replies)) = &mut decision.against {
                let after_both = at + games[at].to_move().count();
                learn(replies, played.mv, values[after_both].for_seat(played.seat));
            } else if !decision.is_simultaneous {
                learn(&mut decision.choices, played.mv, one_move_away(values[at + 1].for_seat(played.seat)));
                if let Some(earlier) = earlier.map(|earlier| &earlier.moves[at]) {
                    learn(&mut decision.choices, earlier.mv, earlier.value);
                    learn(&mut decision.choices, earlier.best_move, earlier.best_value);
                }
                value = with_proof(decision.best_value().for_seat(played.seat), value);
            }
            values[at] = known(at, value);
            decisions.push(decision);
        }
        decisions.reverse();
        let mut study = Study { values, decisions, last, cut_short: searches.cut_short };
        study.carry_proofs_forwards();
        study
    }

    fn carry_proofs_forwards(&mut self) {
        for (at, decision) in self.decisions.iter_mut().enumerate().filter(|(_, decision)| !decision.is_simultaneous) {
            let seat = decision.played.seat;
            for choice in &mut decision.choices {
                choice.value = no_better_than(choice.value, self.values[at].for_seat(seat));
            }
            let played = decision.played_among(&decision.choices).value;
            self.values[at + 1] = with_proof(self.values[at + 1], one_move_away(played).for_seat(seat));
        }
    }

    /// Every value that was worked out, of positions and of moves.
    pub(super) fn all_values(&self) -> impl Iterator<Item = Valuation> {
        let choices = self.decisions.iter().flat_map(|decision| {
            decision.choices.iter().chain(decision.against.iter().flat_map(|(_, replies)| replies))
        });
        self.values.iter().copied().chain(choices.map(|choice| choice.value))
    }
}

struct Searches<'a> {
    analyst: &'a mut Analyst,
    nodes: u64,
    cut_short: u32,
}

impl Searches<'_> {
    fn analyse(&mut self, game: &Game, deadline: Instant) -> Analysis {
        let in_good_time = share(deadline, 1, SHORT_OF_TIME);
        let analysis = self.analyst.analyse_until(game, self.nodes, deadline);
        let is_estimated = analysis.moves.iter().any(|valued| !valued.value.exact);
        self.cut_short += u32::from(is_estimated && Instant::now() >= in_good_time);
        analysis
    }

    /// With the position's value for seat 0. `next` is the move that followed.
    fn decision(
        &mut self,
        game: &Game,
        played: SeatMove,
        next: Option<&SeatMove>,
        deadline: Instant,
    ) -> (Decision, Valuation) {
        let seen = game.without_secret();
        let is_simultaneous = seen.to_move().count() > 1;
        let analysis = self.analyse(game, if is_simultaneous { share(deadline, 1, 3) } else { deadline });
        let own = analysis.moves.iter().filter(|valued| valued.seat == played.seat);
        let choices: Vec<Choice> = own.map(|valued| Choice { mv: valued.mv, value: valued.value }).collect();
        let theirs = game.secret().or(next.copied()).filter(|_| is_simultaneous);
        let against = theirs.map(|theirs| (theirs.mv, self.replies(seen, theirs, &choices, deadline)));
        (Decision { played, choices, is_simultaneous, against }, analysis.value)
    }

    /// The value of each choice, had the opponent's been known.
    fn replies(&mut self, mut game: Game, theirs: SeatMove, choices: &[Choice], deadline: Instant) -> Vec<Choice> {
        let seat = theirs.seat.other();
        game.play_unchecked(theirs.seat, theirs.mv);
        let reply = |(&Choice { mv, .. }, left): (&Choice, u32)| {
            let mut after = game.clone();
            after.play_unchecked(seat, mv);
            Choice { mv, value: self.analyse(&after, share(deadline, 1, left)).value.for_seat(seat) }
        };
        choices.iter().zip((1..=choices.len() as u32).rev()).map(reply).collect()
    }
}

/// The moment at which so many `parts` of the time until `end` have gone.
fn share(end: Instant, parts: u32, of: u32) -> Instant {
    let now = Instant::now();
    now + end.saturating_duration_since(now) * parts / of
}

/// A value has a proved score and no outcome where a secret choice leaves the result to chance.
pub(super) fn has_proved_score(value: Valuation) -> bool {
    value.outcome.is_some() || value.exact
}

fn learn(choices: &mut [Choice], mv: Move, known: Valuation) {
    for choice in choices.iter_mut().filter(|choice| choice.mv == mv) {
        choice.value = with_proof(choice.value, known);
    }
}

/// `known`, if it proves more than `value` does.
fn with_proof(value: Valuation, known: Valuation) -> Valuation {
    let proves_more = match value.outcome {
        None => !has_proved_score(value) && has_proved_score(known),
        Some(outcome) => known.outcome == Some(outcome) && known.exact && !value.exact,
    };
    if proves_more { known } else { value }
}

/// No move is worth more than its position is proved to be, whatever the search guessed.
fn no_better_than(mut value: Valuation, position: Valuation) -> Valuation {
    if value.exact {
        return value;
    }
    if let Some(most) = position.margin.filter(|_| position.exact) {
        value.margin = value.margin.map(|margin| margin.min(most));
    }
    if position.outcome == Some(Verdict::Loss) {
        let margin = value.margin.map(|margin| margin.min(-1));
        return with_proof(value, Valuation { margin, exact: false, ..Valuation::proved(Verdict::Loss) });
    }
    if has_proved_score(position) {
        value.score = value.score.min(position.score);
    }
    value
}

/// What a move's value says of the position after it, or the reverse. Only a count of steps differs between them.
fn one_move_away(value: Valuation) -> Valuation {
    let has_no_steps = value.margin.is_some() || matches!(value.outcome, None | Some(Verdict::Draw));
    Valuation { to_capture: None, exact: value.exact && has_no_steps, ..value }
}
