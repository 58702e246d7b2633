//! The one writer of rooms' events.

pub(super) mod append;
pub(super) mod heartbeat;
pub(super) mod writer;
