//! The one writer of rooms' events.

pub(super) mod append;
mod heartbeat;
pub(super) mod writer;
