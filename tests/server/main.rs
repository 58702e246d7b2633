//! The real binary, over real sockets, on each database. One test program, because each one costs a link.

#[macro_use]
mod support;

mod admin;
mod analysis;
mod bad_input;
#[cfg(unix)]
mod bench;
mod bots;
mod caddy;
mod class_lists;
mod class_rules;
mod classes;
mod client;
mod close_codes;
mod commands;
mod container;
mod copy;
mod embedding;
mod example_bot;
mod faults;
mod followers;
mod given_moves;
mod history;
mod https;
mod imports;
mod kgp;
mod leagues;
mod library;
mod limits;
mod match_filters;
mod move_notes;
mod nginx;
mod permissions;
mod players;
mod progress;
mod pruning;
mod push;
mod puzzles;
mod released;
mod released_commands;
mod released_transcripts;
mod reviews;
mod rooms;
mod running;
mod scale;
mod shared_socket;
mod specs;
mod swap;
mod table;
mod terminal;
mod tournaments;
mod web;
