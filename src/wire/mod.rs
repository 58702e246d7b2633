//! Every shape that crosses the network. The server, the client and `proto/` all come from these types.

mod account;
mod agent;
mod analysis;
mod chat;
mod class;
mod frame;
mod history;
mod lenient;
mod lobby;
mod player;
mod problem;
mod push;
mod puzzle;
mod rating;
mod room;
mod site;
mod state;
mod tournament;

pub(crate) use account::*;
pub(crate) use agent::*;
pub(crate) use analysis::*;
pub use chat::*;
pub(crate) use class::*;
pub use frame::*;
pub use history::*;
pub(crate) use lobby::*;
pub use player::*;
pub use problem::*;
pub(crate) use push::*;
pub(crate) use puzzle::*;
pub(crate) use rating::*;
pub use room::*;
pub(crate) use site::*;
pub use state::*;
pub(crate) use tournament::*;
