//! The three games. Pure: no I/O, clock or randomness.
//!
//! ```
//! use melonpit::rules::{Game, GameKind, Seat, Setup};
//!
//! let mut game = Game::new(&Setup::new(GameKind::Kalah))?;
//! game.play(Seat::First, "3".parse()?)?;
//! // The last seed fell in the store, so the same seat moves again.
//! assert!(game.is_to_move(Seat::First));
//! let refusal = game.play(Seat::First, "3".parse()?).unwrap_err();
//! assert_eq!(refusal.to_string(), "pit 3 is empty");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod game;
pub(crate) mod games;
mod moves;
mod options;
mod outcome;
mod position;
mod seat;
mod setup;
mod step;

pub use game::{Game, GameKind};
pub(crate) use game::{Rules, Variant};
pub(crate) use moves::MoveList;
pub use moves::{IllegalMove, Move, Point, SeatMove};
pub use options::{OptionSpec, OptionValue, Options};
pub use outcome::{Outcome, Reason};
pub use position::{MancalaPosition, Position, WatermelonPosition};
pub use seat::Seat;
pub use setup::{Setup, SetupError, Start};
pub use step::Step;
pub(crate) use step::{Trace, Untraced};
