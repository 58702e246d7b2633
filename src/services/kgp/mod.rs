//! The Kalah Game Protocol. An agent's [`session`] plays for it in ordinary rooms, so its games are stored and can be
//! watched like any other.

mod admission;
mod channel;
mod freeplay;
mod ladder;
mod line;
mod profile;
mod session;
mod turn;

use std::{sync::Arc, time::Duration};

pub(crate) use channel::{Transport, refusal};

use crate::{
    config::KgpOptions,
    services::{limits::Limits, players::Players, rooms::Rooms, settings::Settings},
    store::Store,
};

#[derive(Clone)]
pub(crate) struct Agents {
    store: Store,
    rooms: Rooms,
    players: Arc<Players>,
    limits: Arc<Limits>,
    settings: Arc<Settings>,
    options: KgpOptions,
}

impl Agents {
    /// `options` has the address that is really listened on.
    pub(crate) fn new(
        store: Store,
        rooms: Rooms,
        players: Arc<Players>,
        limits: Arc<Limits>,
        settings: Arc<Settings>,
        options: KgpOptions,
    ) -> Agents {
        Agents { store, rooms, players, limits, settings, options }
    }

    fn move_time(&self) -> Duration {
        Duration::from_millis(self.options.kgp_move_time as u64)
    }
}
