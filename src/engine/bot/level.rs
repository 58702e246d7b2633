use std::{fmt, time::Duration};

use crate::{
    engine::search::{Effort, UNIT},
    rules::GameKind,
};

/// How well a bot plays: from 1, for a child's first games, to 8, which is perfect where the game is solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u8);

/// The number is not from 1 to 8.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a bot's level is from 1 to 8, not {0}")]
pub struct NoSuchLevel(u8);

/// How a level plays one game.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) effort: Effort,
    /// The scale of its misjudgement of each move, as a score.
    pub(crate) whim: f64,
}

/// For each level: its depth, the most nodes it searches, and its misjudgement in seeds.
type Ladder = [(u8, u64, f64); 8];

const KALAH: Ladder = [
    (1, 100, 8.0),
    (1, 100, 1.8),
    (3, 200, 1.0),
    (5, 500, 1.2),
    (7, 1_500, 1.0),
    (9, 4_000, 0.7),
    (14, 15_000, 0.7),
    (120, 50_000, 0.05),
];
const SUNGKA: Ladder = [
    (1, 100, 100.0),
    (1, 100, 32.0),
    (1, 100, 14.0),
    (1, 100, 4.0),
    (2, 200, 4.0),
    (5, 1_500, 2.0),
    (7, 5_000, 1.5),
    (120, 500_000, 0.1),
];
/// A piece counts as ten seeds.
const WATERMELON: Ladder = [
    (1, 100, 2.5),
    (2, 400, 3.0),
    (2, 400, 0.6),
    (3, 1_500, 0.8),
    (4, 4_000, 0.6),
    (5, 8_000, 0.4),
    (6, 15_000, 0.3),
    (120, 300_000, 0.05),
];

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
    pub(crate) const fn patience(self) -> Duration {
        Duration::from_millis(match self.0 {
            ..=5 => 400,
            6 | 7 => 1_000,
            _ => 5_000,
        })
    }

    pub(crate) fn style(self, game: GameKind) -> Style {
        let ladder = match game {
            GameKind::Kalah => &KALAH,
            GameKind::Sungka => &SUNGKA,
            GameKind::Watermelon => &WATERMELON,
        };
        let (depth, nodes, whim) = ladder[usize::from(self.0 - 1)];
        Style { effort: Effort { depth, nodes, deadline: None }, whim: whim * f64::from(UNIT) }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
