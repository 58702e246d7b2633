//! The Kalah Game Protocol. An agent's [`session`] plays for it in ordinary rooms, so its games are stored and can be
//! watched like any other.

mod channel;
mod freeplay;
mod ladder;
mod line;
mod profile;
mod session;
mod turn;

use std::{net::SocketAddr, time::Duration};

pub(crate) use channel::{Link, refusal};

use crate::{
    services::rooms::Rooms,
    store::Store,
    support::time::{Millis, SECOND, parse_length},
};

#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Kalah Game Protocol")]
pub(crate) struct KgpOptions {
    /// Take agents over TCP too, by custom at 0.0.0.0:2671. They can always use the WebSocket at /socket
    #[arg(long, env = "MELONPIT_KGP_LISTEN", value_name = "ADDRESS", value_parser = crate::support::net::listen_address)]
    pub kgp_listen: Option<SocketAddr>,
    /// The pits in a row, in free play
    #[arg(long, env = "MELONPIT_KGP_PITS", default_value_t = 8, value_name = "COUNT", value_parser = clap::value_parser!(u8).range(3..=12))]
    kgp_pits: u8,
    /// The seeds in a pit, in free play
    #[arg(long, env = "MELONPIT_KGP_SEEDS", default_value_t = 8, value_name = "COUNT", value_parser = clap::value_parser!(u8).range(1..=12))]
    kgp_seeds: u8,
    /// An agent's time for each move, up to 10m
    #[arg(long, env = "MELONPIT_KGP_MOVE_TIME", default_value = "5s", value_name = "TIME", value_parser = move_time)]
    kgp_move_time: Millis,
}

fn move_time(text: &str) -> Result<Millis, String> {
    let length = parse_length(text).ok().filter(|&length| length <= 600 * SECOND);
    length.ok_or_else(|| "write a time such as 500ms or 5s, up to 10m".to_owned())
}

#[derive(Clone)]
pub(crate) struct Agents {
    store: Store,
    rooms: Rooms,
    options: KgpOptions,
}

impl Agents {
    /// `options` has the address that is really listened on.
    pub(crate) fn new(store: Store, rooms: Rooms, options: KgpOptions) -> Agents {
        Agents { store, rooms, options }
    }

    fn move_time(&self) -> Duration {
        Duration::from_millis(self.options.kgp_move_time as u64)
    }
}
