//! The built-in players.

use std::{
    fmt,
    time::{Duration, Instant},
};

use rand::SeedableRng;

use super::{
    Level, Rng, Tables,
    game_engine::GameEngine,
    games::{Engines, with_engine},
    search::{MixedStrategies, Node, Turn},
};
use crate::rules::{Game, Move, Seat};

/// A player of every game, with any options.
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
/// assert!(game.legal(Seat::First).any(|mv| mv == choice));
/// assert_eq!(bot.choose(&game, Seat::Second, None), None);
/// game.play(Seat::First, choice)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Bot {
    player: Player,
    engines: Engines,
}

impl fmt::Debug for Bot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bot").field("level", &self.player.level).finish_non_exhaustive()
    }
}

/// The part of a bot that is the same for every game.
struct Player {
    level: Level,
    tables: Tables,
    rng: Rng,
    strategies: MixedStrategies,
}

impl Bot {
    /// Bots with one seed make the same moves in the same games, unless time cuts a search short.
    pub fn new(level: Level, tables: &Tables, seed: u64) -> Bot {
        let rng = Rng::seed_from_u64(seed);
        let player = Player { level, tables: tables.clone(), rng, strategies: MixedStrategies::default() };
        Bot { player, engines: Engines::default() }
    }

    /// Restarts its random numbers, and keeps what it has proved.
    pub(crate) fn reseed(&mut self, seed: u64) {
        self.player.rng = Rng::seed_from_u64(seed);
    }

    /// The bot's move, or None if the seat is not to move. It never sees the other seat's secret choice.
    ///
    /// It searches a set number of positions, and stops early if `time` runs out.
    pub fn choose(&mut self, game: &Game, seat: Seat, time: Option<Duration>) -> Option<Move> {
        if game.legal(seat).len() < 2 {
            return game.legal(seat).next();
        }
        let game = game.without_secret();
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Some(with_engine!(self.engines, game, (engine, game) => self.player.choose(engine, game, seat, deadline)))
    }
}

impl Player {
    fn choose<E: GameEngine>(&mut self, engine: &mut E, game: &E::Game, seat: Seat, deadline: Option<Instant>) -> Move {
        let style = self.level.style(&E::LEVELS, deadline);
        let node = E::node(game);
        let known = match node.turn() {
            _ if self.level < Level::TOP => E::book_move(game, style, &mut self.rng),
            Turn::Both => engine.perfect_race_move(game, seat, style, &mut self.rng),
            _ => engine.perfect_move(game, &self.tables, style, &mut self.rng),
        };
        if let Some(mv) = known {
            return mv;
        }
        match node.turn() {
            Turn::Both => self.strategies.choose(&node, seat, deadline, &mut self.rng),
            _ => style.rank(&node, seat, &mut self.rng)[0],
        }
    }
}
