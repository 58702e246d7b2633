//! The top level's Watermelon Chess: the best move by the tables, and of many that draw, the one that sets most traps.

use super::{node::WatermelonNode, values::move_values_in_play};
use crate::{
    engine::{
        Rng, Tables, Verdict,
        rng::gumbel,
        search::{Budget, Node, Turn, UNIT, for_seat},
    },
    rules::{Move, Seat, games::watermelon::Watermelon},
};

/// How many of the opponent's turns it looks at for traps.
const TURNS: u8 = 2;
/// The discount on a trap that is set a turn later, and so may never be reached.
const DISCOUNT: f64 = 0.8;
/// An opponent sees about half of the losses that are this many steps from their capture.
const FORESIGHT: f64 = 6.0;
/// Enough to vary the play among moves that set about as many traps.
const NOISE: f64 = 0.01;

/// None without the tables. With no time it is as sound, but sets no traps.
pub(super) fn choose(game: &Watermelon, tables: &Tables, budget: Budget, rng: &mut Rng) -> Option<Move> {
    let moves = move_values_in_play(tables, game)?;
    let best = moves.iter().map(|(_, value)| *value).max()?;
    let root = WatermelonNode::of(game);
    let traps = Traps { tables, seat: game.mover };
    let mut preference = |mv: Move| match best.verdict() {
        Verdict::Draw if !budget.is_overdue() => traps.chance(&root.after(game.mover, mv), TURNS) + NOISE * gumbel(rng),
        _ => NOISE * gumbel(rng),
    };
    let equals = moves.iter().filter(|(_, value)| *value == best).map(|(mv, _)| (*mv, preference(*mv)));
    equals.max_by(|first, second| first.1.total_cmp(&second.1)).map(|(mv, _)| mv)
}

struct Traps<'a> {
    tables: &'a Tables,
    seat: Seat,
}

impl Traps<'_> {
    /// The chance that the opponent throws a drawn position away within so many turns.
    fn chance(&self, node: &WatermelonNode, turns: u8) -> f64 {
        let Turn::Of(mover) = node.turn() else { return 0.0 };
        let children = node.moves(mover).into_iter().map(|mv| node.after(mover, mv));
        if mover == self.seat {
            let safe = children.filter(|child| self.verdict(child).0 != Verdict::Loss);
            return safe.map(|child| self.chance(&child, turns)).fold(0.0, f64::max);
        }
        // The opponent is taken to prefer moves with a good static score, and to miss the losses that are far off.
        let mut all = f64::MIN_POSITIVE;
        let mut losing = 0.0;
        for child in children {
            let static_gain = for_seat(mover, child.score() - node.score()).clamp(-4 * UNIT, 4 * UNIT);
            let preference = (f64::from(static_gain) / f64::from(UNIT)).exp();
            let (weight, chance) = match self.verdict(&child) {
                (Verdict::Win, steps) => (preference / (1.0 + (FORESIGHT / f64::from(steps)).powi(3)), 1.0),
                _ if turns > 1 => (preference, DISCOUNT * self.chance(&child, turns - 1)),
                _ => (preference, 0.0),
            };
            all += weight;
            losing += weight * chance;
        }
        losing / all
    }

    /// For the bot, with the moves to the next capture.
    fn verdict(&self, node: &WatermelonNode) -> (Verdict, u8) {
        let Turn::Of(mover) = node.turn() else { return (Verdict::of(for_seat(self.seat, node.score())), 1) };
        let Some(score) = node.solved(self.tables) else { return (Verdict::Draw, 1) };
        let verdict = if mover == self.seat { score.verdict() } else { score.verdict().reversed() };
        (verdict, score.distance().unwrap_or(1))
    }
}
