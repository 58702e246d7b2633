//! The Rust API and the command line of release 0.1.0, used as a program written against that release uses them.
//!
//! These files are frozen. If one stops compiling or passing, the change breaks somebody's program: mend the change.
//! What a later release adds gets tests of its own.

#![allow(deprecated, clippy::all, reason = "frozen code can't follow later advice")]

#[macro_use]
mod support;

mod client;
mod commands;
mod engine;
mod rules;
mod server;

/// Hidden from the documentation, but a program can embed the whole command line with it.
const _: fn() -> std::process::ExitCode = melonpit::main;
