//! A self-hosted online server for Kalah, Sungka and Watermelon Chess.
//!
//! [`rules`] plays the games, [`engine`] solves them and plays them well, [`client`] talks to a server, and [`server`]
//! starts one.
//!
//! A program written against these keeps working with every later release. The `utoipa` traits are no part of that
//! promise: they are there to generate the API's description.

#![warn(missing_docs, missing_debug_implementations)]

mod api;
mod cli;
pub mod client;
mod config;
mod domain;
pub mod engine;
pub mod rules;
pub mod server;
mod services;
mod store;
mod support;
mod wire;

#[doc(hidden)]
pub use cli::main;
