//! The one writer of rooms' events.

pub(super) mod append;
pub(super) mod handle;
mod health;
mod heartbeat;
mod writer;
