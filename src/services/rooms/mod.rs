//! The rooms that are being played. Memory is only a cache of each room's log.
//!
//! A room has a lock, not a task. Whoever has a command holds the lock while the command is judged, stored and
//! broadcast ([`locked_room`]), so an idle room costs nothing but its state. The [`sweeper`] wakes the rooms in which
//! time has made something due.

mod admission;
mod background;
mod cache;
mod catch_up;
mod commands;
mod connection;
mod forfeits;
mod frame_sink;
mod locked_room;
mod opening;
mod overload;
mod presence;
mod presence_updates;
mod push;
mod receipts;
mod refusals;
mod seated_players;
mod seats;
mod service;
mod spectators;
mod subscribers;
mod sweeper;

pub(crate) use admission::RoomCharges;
pub(crate) use connection::Connection;
pub(crate) use frame_sink::{FrameSink, encode, wait_until_drained};
pub(super) use opening::asked_settings;
pub(crate) use push::Attention;
pub(crate) use refusals::cannot_play;
pub(crate) use service::{Observer, RoomChange, Rooms};
