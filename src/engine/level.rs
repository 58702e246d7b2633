use std::{
    fmt,
    time::{Duration, Instant},
};

use super::{
    Rng,
    rng::gumbel,
    search::{self, Budget, Node, UNIT},
};
use crate::rules::{Move, Seat};

/// How well a bot plays: from 1, for a child's first games, to 8, which is perfect where the game is solved.
///
/// ```
/// use melonpit::engine::Level;
///
/// assert!(Level::new(3)? < Level::TOP);
/// assert_eq!(Level::new(9).unwrap_err().to_string(), "a bot's level is from 1 to 8, not 9");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u8);

/// The number is not from 1 to 8.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a bot's level is from 1 to 8, not {0}")]
pub struct NoSuchLevel(u8);

impl Level {
    /// The strongest.
    pub const TOP: Level = Level(8);

    /// The level with this number.
    pub const fn new(number: u8) -> Result<Level, NoSuchLevel> {
        if matches!(number, 1..=8) { Ok(Level(number)) } else { Err(NoSuchLevel(number)) }
    }

    /// From 1 to 8.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// The most time that it takes over a move, however slow the machine and long its clock.
    pub(crate) const fn max_think_time(self) -> Duration {
        Duration::from_millis(match self.0 {
            ..=7 => 400,
            _ => 5_000,
        })
    }

    /// How this level searches in a game whose levels have these settings.
    pub(super) fn style(self, levels: &[LevelSettings; 8], deadline: Option<Instant>) -> Style {
        let LevelSettings { depth, nodes, noise } = levels[usize::from(self.0 - 1)];
        Style { budget: Budget { depth, nodes, deadline }, noise: noise * f64::from(UNIT) }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// How one level plays one game. `melonpit arena` measures the steps between levels.
#[derive(Clone, Copy)]
pub(crate) struct LevelSettings {
    /// See [`Node::TURN_DEPTH`].
    pub(crate) depth: u8,
    /// The most nodes that it searches.
    pub(crate) nodes: u64,
    /// The scale of the random error in its score for each move, in seeds.
    pub(crate) noise: f64,
}

/// A level's settings, ready for one move.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) budget: Budget,
    /// The scale of the random error, as a score.
    pub(crate) noise: f64,
}

impl Style {
    /// The seat's moves by their noisy scores, the chosen one first.
    pub(crate) fn rank(self, node: &impl Node, seat: Seat, rng: &mut Rng) -> Vec<Move> {
        search::rank(node, seat, self.budget, |_| (self.noise * gumbel(rng)) as i32)
    }
}
