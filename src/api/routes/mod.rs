//! The handlers, in a file for each feature.

pub(super) mod accounts;
pub(super) mod analysis;
pub(super) mod bot_accounts;
pub(super) mod chat;
pub(super) mod entrants;
pub(super) mod event_socket;
pub(super) mod history;
pub(super) mod kgp;
pub(super) mod lobby;
pub(super) mod players;
pub(super) mod probes;
pub(super) mod profiles;
pub(super) mod room_socket;
pub(super) mod rooms;
pub(super) mod specs;
pub(super) mod tournaments;
