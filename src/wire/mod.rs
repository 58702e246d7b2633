//! Every shape that crosses the network. The server, the client and `proto/` all come from these types.

mod frame;
mod history;
mod player;
mod problem;
mod room;
mod site;
mod state;

pub use frame::*;
pub use history::*;
pub use player::*;
pub use problem::*;
pub use room::*;
pub(crate) use site::*;
pub use state::*;
