//! The real binary, over real sockets, on each database. One test program, because each one costs a link.

#[macro_use]
mod support;

mod bench;
mod client;
mod example_bot;
mod nginx;
mod rooms;
mod specs;
mod terminal;
