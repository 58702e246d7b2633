//! A self-hosted online server for Kalah, Sungka and Watermelon Chess.
//!
//! [`rules`] plays the games, [`engine`] solves them and plays them well, [`client`] talks to a server, and [`server`]
//! starts one.
//!
//! A program written against these keeps working with every later release. The `utoipa` traits are no part of that
//! promise: they are there to generate the API's description.

mod analysis;
mod api;
mod arbiter;
mod bots;
mod bus;
mod chat;
mod cli;
pub mod client;
pub mod engine;
mod history;
mod kgp;
mod live;
mod lobby;
mod metrics;
mod names;
mod net;
mod paging;
mod players;
mod policy;
mod ratings;
mod record;
mod room;
pub mod rules;
pub mod server;
mod store;
mod thinking;
mod time;
mod tournament;
mod wire;

#[doc(hidden)]
pub use cli::main;
