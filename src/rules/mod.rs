//! The rules of the games. Pure: no I/O, clock or randomness.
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
mod kind;
mod moves;
mod options;
mod outcome;
mod position;
mod seat;
mod setup;
mod setup_error;
mod start;
mod step;
mod traits;

pub use game::Game;
pub use games::GameKind;
pub(crate) use games::Variant;
pub(crate) use moves::MoveList;
pub use moves::{IllegalMove, Move, Point, SeatMove};
pub(crate) use options::ResolvedOptions;
pub use options::{OptionSpec, OptionValue, Options};
pub use outcome::{Outcome, Reason};
pub use position::{MancalaPosition, Position, WatermelonPosition};
pub use seat::Seat;
pub use setup::Setup;
pub use setup_error::SetupError;
pub use start::Start;
pub use step::Step;
pub(crate) use step::{Trace, Untraced};
pub(crate) use traits::Rules;
