//! The SQL of each feature.

pub(super) mod accounts;
mod blocks;
mod cards;
pub(super) mod challenges;
pub(super) mod chat;
mod damage;
mod events;
mod history;
pub(super) mod history_search;
pub(super) mod idempotency;
pub(super) mod kgp;
pub(super) mod last_seen;
mod lobby;
mod maintenance;
pub(super) mod players;
mod pruning;
mod ratings;
pub(super) mod results;
mod reviews;
pub(super) mod rooms;
pub(super) mod tournaments;
