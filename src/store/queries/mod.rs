//! The SQL of each feature.

pub(super) mod accounts;
pub(super) mod all_logs;
mod blocks;
mod cards;
pub(super) mod challenges;
pub(super) mod chat;
pub(super) mod counts;
mod damage;
mod events;
mod history;
pub(super) mod history_search;
pub(super) mod idempotency;
pub(super) mod kgp;
pub(super) mod last_seen;
mod lobby;
pub(super) mod logs;
mod maintenance;
pub(super) mod players;
mod pruning;
mod ratings;
mod rebuild;
mod reindex;
pub(super) mod repair;
pub(super) mod results;
mod reviews;
pub(super) mod rooms;
pub(super) mod tournaments;
