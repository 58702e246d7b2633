//! What the server does, one module for each feature. Handlers call these, and these call the store.

pub(crate) mod analysis;
pub(crate) mod backups;
pub(crate) mod bots;
pub(crate) mod certificates;
pub(crate) mod chat;
pub(crate) mod class_lists;
mod class_rules;
pub(crate) mod classes;
pub(crate) mod departures;
pub(crate) mod games;
pub(crate) mod health;
pub(crate) mod history;
pub(crate) mod idempotency;
pub(crate) mod kgp;
pub(crate) mod limits;
pub(crate) mod lobby;
pub(crate) mod overview;
pub(crate) mod player_changes;
pub(crate) mod player_locks;
pub(crate) mod players;
pub(crate) mod push;
pub(crate) mod retention;
pub(crate) mod rooms;
pub(crate) mod settings;
pub(crate) mod storage_budget;
pub(crate) mod tournaments;
