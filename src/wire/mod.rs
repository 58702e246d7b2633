//! Every shape that crosses the network. The server, the client and `proto/` all come from these types.

mod account;
mod chat;
mod frame;
mod history;
mod lobby;
mod player;
mod problem;
mod puzzle;
mod rating;
mod room;
mod site;
mod state;

pub(crate) use account::*;
pub use chat::*;
pub use frame::*;
pub use history::*;
pub(crate) use lobby::*;
pub use player::*;
pub use problem::*;
pub(crate) use puzzle::*;
pub(crate) use rating::*;
pub use room::*;
pub(crate) use site::*;
pub use state::*;
