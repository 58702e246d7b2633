//! Connections, sockets, extractors and limits: what every route shares.

pub(super) mod error;
pub(super) mod extract;
pub(super) mod limits;
pub(super) mod listener;
pub(super) mod socket;
pub(super) mod socket_writer;
