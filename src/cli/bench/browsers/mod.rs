//! `melonpit bench --browsers`: players who send what the browser client sends.

mod bot_games;
mod browser;
mod connections;
mod correspondence;
mod friends;
mod link;
mod live_game;
mod mix;
mod page_files;
mod push_service;
mod shares;
mod socket;
mod tab;
mod tally;
mod tournaments;

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
};

use ipnet::IpNet;
use tokio::time::Instant;

pub(super) use self::mix::Mix;
use self::{
    link::Network,
    push_service::PushService,
    shares::{GAMES_PER_BOT_GAME, GAMES_PER_CORRESPONDENCE_GAME, GAMES_PER_ENTRANT, MOST_ENTRANTS},
};
use super::context::RunContext;
use crate::wire::Clock;

/// Two sockets, the HTTP connections that pages leave open, and a share of the other players.
pub(super) const FILES_PER_GAME: f64 = 3.85;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// Play as browsers do, with pages, lists, chat, tournaments, bots, reviews and pushes. The clock is 10+5 unless
    /// given
    #[arg(long, conflicts_with = "spectators")]
    pub browsers: bool,
    /// Take the browsers' pushes at this loopback address. Start the server with `--push-origins http://ADDR`
    #[arg(long, requires = "browsers", value_parser = loopback, value_name = "ADDR")]
    push_listen: Option<SocketAddr>,
    /// Reach the server at this IP address, whatever its name
    #[arg(long, requires = "browsers", value_name = "IP")]
    resolve: Option<IpAddr>,
    /// Give each browser an address of its own from this network, such as 127.1.0.0/16 on Linux
    #[arg(long, requires = "browsers", value_name = "NETWORK")]
    source_addresses: Option<IpNet>,
}

fn loopback(text: &str) -> Result<SocketAddr, &'static str> {
    let address = text.parse::<SocketAddr>().ok().filter(|address| address.ip().is_loopback());
    address.ok_or("write a loopback address, such as 127.0.0.1:9000")
}

/// Starts `games` pairs of friends, who count as arrivals, and the other players in proportion.
pub(super) async fn start(
    args: &Args,
    servers: &[String],
    games: u32,
    clock: Option<Clock>,
    run: &Arc<RunContext>,
) -> anyhow::Result<Arc<Mix>> {
    let network = Network::reach(servers, args.resolve, args.source_addresses).await?;
    let pushes = match args.push_listen {
        Some(address) => Some(PushService::listen(address).await?),
        None => None,
    };
    let mix = Arc::new(Mix::new(Arc::clone(run), network, pushes, clock.unwrap_or(Clock::live(600, 5))));
    let began = Instant::now();
    // The part of its pace by which each game's schedule is shifted, so that the moves come evenly.
    let phases = |count: u32| (0..count).map(move |index| f64::from(index) / f64::from(count));

    let entrants = games.div_ceil(GAMES_PER_ENTRANT);
    let tournaments = entrants.div_ceil(MOST_ENTRANTS);
    for _ in 0..tournaments {
        mix.spawn(tournaments::play(Arc::clone(&mix), entrants.div_ceil(tournaments).next_multiple_of(2)));
    }
    for (index, phase) in phases(games.div_ceil(GAMES_PER_BOT_GAME)).enumerate() {
        mix.spawn(bot_games::play(Arc::clone(&mix), index, began, phase));
    }
    for phase in phases(games.div_ceil(GAMES_PER_CORRESPONDENCE_GAME)) {
        mix.spawn(correspondence::play(Arc::clone(&mix), began, phase));
    }
    for phase in phases(games) {
        mix.spawn(friends::play(Arc::clone(&mix), began, phase));
    }
    Ok(mix)
}
