//! Connections, sockets, extractors and errors: what every route shares.

pub(super) mod body;
pub(super) mod compression;
pub(super) mod download;
pub(super) mod error;
pub(super) mod extract;
mod handshake;
pub(super) mod kgp;
pub(super) mod listener;
pub(super) mod organiser;
pub(super) mod origin;
pub(super) mod reply;
pub(super) mod socket;
pub(super) mod socket_part;
mod socket_tls;
pub(super) mod socket_writer;
pub(super) mod staff;
