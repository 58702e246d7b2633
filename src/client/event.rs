//! The events that a room reports to its program.

use super::{Error, Unknown};
use crate::wire::{Presence, Problem, State};

/// Something that happened in a room, or to the connection to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// The room on arrival, and after each change. No `seq` comes twice; those of an outage are skipped.
    ///
    /// If the server's database has lost the last changes, `seq` and `turn` go back to what it has stored.
    State(Box<State>),
    /// Who is in the room.
    Presence(Presence),
    /// A command was refused, and changed nothing.
    Refused(Problem),
    /// The server can't take a command just now. It will be sent again.
    Delayed(Problem),
    /// The connection is lost, and is being made again. Commands wait for it.
    Disconnected(Error),
    /// The connection is back, with the clocks as they now stand. A `State` follows if the room has changed.
    Reconnected(Box<State>),
    /// A newer server sent something that this program doesn't know. If it is part of a state, that `State` follows.
    Unknown(Unknown),
}
