//! The SQL of each feature.

pub(super) mod accounts;
pub(super) mod blocks;
pub(super) mod cards;
pub(super) mod challenges;
pub(super) mod chat;
pub(super) mod events;
pub(super) mod guests;
pub(super) mod history;
pub(super) mod history_search;
pub(super) mod idempotency;
pub(super) mod kgp;
pub(super) mod last_seen;
pub(super) mod lobby;
pub(super) mod players;
pub(super) mod ratings;
pub(super) mod results;
pub(super) mod reviews;
pub(super) mod rooms;
pub(super) mod tournaments;
