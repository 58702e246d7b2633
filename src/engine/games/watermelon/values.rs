//! Watermelon Chess by its tables, which leave out the draw rules that need a history.

use super::tables::{Class, Score};
use crate::{
    engine::{Tables, Verdict},
    rules::{Move, Reason, Rules, Untraced, games::watermelon::Watermelon},
};

/// What a position is worth to the seat to move. The greater is the better: a quicker win, or a slower loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Value {
    pub(super) score: Score,
    placing: bool,
}

impl Value {
    pub(crate) fn verdict(self) -> Verdict {
        self.score.verdict()
    }

    /// Steps of both seats up to and including the next capture. None for a draw, and while placing.
    pub(crate) fn to_capture(self) -> Option<u8> {
        self.score.distance().filter(|_| !self.placing)
    }
}

/// The value for `game.mover` of a game that no capture has ended. None without its table.
pub(crate) fn value(tables: &Tables, game: &Watermelon) -> Option<Value> {
    let score = Class::of(game).entries(tables)?.score(game.pieces[game.mover], game.pieces[game.mover.other()]);
    Some(Value { score, placing: game.is_placing() })
}

/// Each legal move, with what the position would be worth to the mover if that were its only move.
pub(crate) fn move_values(tables: &Tables, game: &Watermelon) -> Option<Vec<(Move, Value)>> {
    let mover = game.mover;
    let opponent = game.mover.other();
    let value_of = |mv: Move| {
        let mut after = game.clone();
        after.play_unchecked(mover, mv, &mut Untraced);
        let reply = if after.outcome().is_some_and(|outcome| outcome.reason == Reason::Capture) {
            Score::LOST
        } else if after.mover == opponent {
            value(tables, &after)?.score
        } else {
            // The opponent was passed over, which counts as its move.
            value(tables, &after)?.score.before_move()
        };
        let captured = after.pieces[opponent] != game.pieces[opponent];
        let score = if captured { reply.before_capture() } else { reply.before_move() };
        Some((mv, Value { score, placing: game.is_placing() }))
    };
    game.moves(mover).into_iter().map(value_of).collect()
}

/// As [`move_values`], but a move is a draw if the game's own history makes it one: it ends the game by repetition,
/// or its capture would come too late.
pub(crate) fn move_values_in_play(tables: &Tables, game: &Watermelon) -> Option<Vec<(Move, Value)>> {
    let mut moves = move_values(tables, game)?;
    for (mv, value) in &mut moves {
        let mut after = game.clone();
        after.play_unchecked(game.mover, *mv, &mut Untraced);
        let ends_drawn = after.outcome().is_some_and(|outcome| outcome.winner.is_none());
        let passes = u8::from(after.mover == game.mover);
        if ends_drawn || value.to_capture().is_some_and(|steps| steps > game.steps_left() + passes) {
            value.score = Score::DRAW;
        }
    }
    Some(moves)
}

/// Whether a later repetition could still spoil this win or save this loss. The quickest win never goes back, so
/// that takes a position nearer to the capture which has already stood twice.
pub(crate) fn may_repeat(tables: &Tables, game: &Watermelon, result: Value) -> bool {
    let stood_twice = |(at, key): &(usize, &u64)| game.seen[..*at].contains(key);
    let distance = |(_, key): (usize, &u64)| value(tables, &Watermelon::at_key(*key))?.to_capture();
    let nearest = game.seen.iter().enumerate().filter(stood_twice).filter_map(distance).min();
    nearest.zip(result.to_capture()).is_some_and(|(nearest, steps)| nearest < steps)
}
