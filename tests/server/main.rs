//! The real binary, over real sockets, on each database. One test program, because each one costs a link.

#[macro_use]
mod support;

mod rooms;
mod specs;
