//! The built-in players.

pub(super) mod level;
mod race;

use std::time::{Duration, Instant};

pub use level::{Level, NoSuchLevel};
use rand::{RngExt, SeedableRng};

use self::{level::Style, race::Racer};
use super::{
    Dice, Tables,
    games::{kalah::bot::Prover, watermelon::bot as watermelon},
    search::{self, Node, Turn, with_node},
};
use crate::rules::{Game, Move, Seat, Variant};

/// A player of all three games, with any options.
///
/// ```
/// use melonpit::{
///     engine::{Bot, Level, Tables},
///     rules::{Game, GameKind, Seat, Setup},
/// };
///
/// let mut game = Game::new(&Setup::new(GameKind::Kalah))?;
/// let mut bot = Bot::new(Level::new(3)?, &Tables::none(), 7);
/// let choice = bot.choose(&game, Seat::First, None).expect("seat 0 moves first");
/// game.play(Seat::First, choice)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Bot {
    level: Level,
    tables: Tables,
    dice: Dice,
    prover: Prover,
    racer: Racer,
}

impl Bot {
    /// Bots with one seed make the same moves in the same games, unless time cuts a search short.
    pub fn new(level: Level, tables: &Tables, seed: u64) -> Bot {
        Bot {
            level,
            tables: tables.clone(),
            dice: Dice::seed_from_u64(seed),
            prover: Prover::default(),
            racer: Racer::default(),
        }
    }

    /// Starts its chance afresh, and keeps what it has proved.
    pub(crate) fn reseed(&mut self, seed: u64) {
        self.dice = Dice::seed_from_u64(seed);
    }

    /// The bot's move, or None if the seat is not to move. It never sees the other seat's secret choice.
    ///
    /// It searches a set number of positions, and stops early if `time` runs out.
    pub fn choose(&mut self, game: &Game, seat: Seat, time: Option<Duration>) -> Option<Move> {
        if game.legal(seat).len() < 2 {
            return game.legal(seat).next();
        }
        let game = game.without_secret();
        let mut style = self.level.style(game.kind());
        style.effort.deadline = time.and_then(|time| Instant::now().checked_add(time));
        let perfect = match &game.0 {
            _ if self.level < Level::TOP => None,
            Variant::Kalah(game) => Some(self.prover.choose(game, &self.tables, style, &mut self.dice)),
            Variant::Watermelon(game) => watermelon::choose(game, &self.tables, style.effort, &mut self.dice),
            Variant::Sungka(_) => None,
        };
        Some(perfect.unwrap_or_else(|| {
            with_node!(game, node => match node.turn() {
                Turn::Both => self.racer.choose(node, seat, style.effort.deadline, &mut self.dice),
                _ => rank(node, seat, style, &mut self.dice)[0],
            })
        }))
    }
}

/// The moves as this style sees them, its choice first.
pub(super) fn rank(node: &impl Node, seat: Seat, Style { effort, whim }: Style, dice: &mut Dice) -> Vec<Move> {
    search::rank(node, seat, effort, |_| (whim * gumbel(dice)) as i32)
}

/// Added to each score, this noise makes a move's chance fall exponentially with what it gives away: small slips are
/// common and gross ones rare.
pub(super) fn gumbel(dice: &mut Dice) -> f64 {
    -(-dice.random_range(1e-9..1.0f64).ln()).ln()
}
