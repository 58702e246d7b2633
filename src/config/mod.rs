//! The host's flags and settings.

mod backups;
mod ports;
mod settings;
mod site;
mod table_builds;
mod values;

use std::{net::SocketAddr, path::PathBuf};

pub(crate) use backups::BackupOptions;
use clap::{Parser, builder::FalseyValueParser};
pub(crate) use ports::Ports;
pub(crate) use settings::GivenSettings;
pub(crate) use site::Site;
pub(crate) use table_builds::TableBuildOptions;
pub(crate) use values::{listen_address, parse_length};

use crate::{
    domain::room::RoomTimeouts,
    support::time::{Millis, SECOND},
};

const DEFAULT_DATABASE: &str = "sqlite://melonpit.db";

#[derive(Clone, Parser)]
#[command(name = "melonpit", about = None, long_about = None)]
pub(crate) struct Flags {
    #[command(flatten)]
    pub ports: Ports,
    /// With --domain, where to get the certificate. SSL_CERT_FILE may add a root for it [default: Let's Encrypt]
    #[arg(long, env = "MELONPIT_ACME_DIRECTORY", default_value = "", hide_default_value = true, value_name = "URL", value_parser = ports::acme_directory)]
    pub acme_directory: reqwest::Url,
    #[command(flatten)]
    pub database: DatabaseOptions,
    #[command(flatten)]
    pub tables: TableOptions,
    /// nats://HOST:PORT, or several with commas: lets the nodes on one Postgres hear each other at once
    #[arg(long, env = "MELONPIT_NATS", hide_env_values = true, value_name = "URL")]
    pub nats: Option<String>,
    /// How often a quiet socket is pinged. Keep it under any proxy's idle timeout
    #[arg(long, env = "MELONPIT_HEARTBEAT", default_value = "15s", value_name = "TIME", value_parser = parse_length)]
    pub heartbeat: Millis,
    #[command(flatten)]
    pub site: Site,
    #[command(flatten)]
    pub settings: GivenSettings,
    #[command(flatten)]
    pub backups: BackupOptions,
    #[command(flatten)]
    pub table_builds: TableBuildOptions,
    #[command(flatten)]
    pub limits: LimitOptions,
    #[command(flatten)]
    pub timeouts: TimeoutOptions,
    #[command(flatten)]
    pub kgp: KgpOptions,
}

#[derive(Clone, clap::Args)]
pub(crate) struct DatabaseOptions {
    /// A file's path, sqlite://FILE or postgres://USER:PASSWORD@HOST/NAME. DATABASE_URL works too [default: sqlite://melonpit.db]
    #[arg(long = "database", env = "MELONPIT_DATABASE", hide_env_values = true, value_name = "URL")]
    url: Option<String>,
}

impl DatabaseOptions {
    pub(crate) fn at(url: String) -> DatabaseOptions {
        DatabaseOptions { url: Some(url) }
    }

    pub(crate) fn url(&self) -> String {
        self.url_or(std::env::var("DATABASE_URL").ok().as_deref())
    }

    /// The same, but `DATABASE_URL` can no longer stand in for the flag.
    pub(crate) fn without_variable(&self) -> DatabaseOptions {
        DatabaseOptions::at(self.url_or(None))
    }

    fn url_or(&self, fallback: Option<&str>) -> String {
        let url = [self.url.as_deref(), fallback].into_iter().flatten().map(str::trim).find(|url| !url.is_empty());
        url.unwrap_or(DEFAULT_DATABASE).to_owned()
    }
}

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct TableOptions {
    /// The directory of the solver's tables
    #[arg(long = "tables", env = "MELONPIT_TABLES", default_value = "melonpit-tables", value_name = "DIR")]
    pub dir: PathBuf,
}

#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub(crate) struct LimitOptions {
    /// Turn off the limits on rates, connections, spectators, open games and stored bytes; limits on size stay
    #[arg(long, env = "MELONPIT_NO_RATE_LIMITS", value_parser = FalseyValueParser::new())]
    pub no_rate_limits: bool,
    /// The most sockets that may watch one room
    #[arg(long, env = "MELONPIT_MAX_SPECTATORS", default_value_t = 10_000, value_name = "COUNT")]
    pub max_spectators: usize,
    /// The most unfinished games with which a player may open another
    #[arg(long, env = "MELONPIT_MAX_OPEN_ROOMS", default_value_t = 100, value_name = "COUNT")]
    pub max_open_rooms: u32,
    /// What one player may add to the database at once; a tenth of it comes back each hour
    #[arg(long, env = "MELONPIT_PLAYER_STORAGE", default_value = "25", value_name = "MB", value_parser = values::megabytes)]
    pub player_storage: f64,
    /// The same, for all the players behind one address
    #[arg(long, env = "MELONPIT_ADDRESS_STORAGE", default_value = "250", value_name = "MB", value_parser = values::megabytes)]
    pub address_storage: f64,
}

#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Waiting for players")]
pub(crate) struct TimeoutOptions {
    /// An invitation that nobody takes is cancelled after this long
    #[arg(long, env = "MELONPIT_EXPIRE_INVITATIONS", default_value = "7d", value_name = "TIME", value_parser = parse_length)]
    expire_invitations: Millis,
    /// A game with no clock running ends after this long without a move, and a fixture without both its players
    #[arg(long, env = "MELONPIT_EXPIRE_GAMES", default_value = "30d", value_name = "TIME", value_parser = parse_length)]
    expire_games: Millis,
    /// A timed game may be claimed when the opponent has been gone this long; an untimed one, five times as long
    #[arg(long, env = "MELONPIT_CLAIM_AFTER", default_value = "2m", value_name = "TIME", value_parser = parse_length)]
    claim_after: Millis,
}

impl From<TimeoutOptions> for RoomTimeouts {
    fn from(TimeoutOptions { expire_invitations, expire_games, claim_after }: TimeoutOptions) -> RoomTimeouts {
        RoomTimeouts { expire_invitations, expire_games, claim_after, upgraded_at: 0 }
    }
}

#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Kalah Game Protocol")]
pub(crate) struct KgpOptions {
    /// Take agents over TCP too, by custom at 0.0.0.0:2671. They can always use the WebSocket at /socket
    #[arg(long, env = "MELONPIT_KGP_LISTEN", value_name = "ADDRESS", value_parser = listen_address)]
    pub kgp_listen: Option<SocketAddr>,
    /// The pits in a row, in free play
    #[arg(long, env = "MELONPIT_KGP_PITS", default_value_t = 8, value_name = "COUNT", value_parser = clap::value_parser!(u8).range(3..=12))]
    pub kgp_pits: u8,
    /// The seeds in a pit, in free play
    #[arg(long, env = "MELONPIT_KGP_SEEDS", default_value_t = 8, value_name = "COUNT", value_parser = clap::value_parser!(u8).range(1..=12))]
    pub kgp_seeds: u8,
    /// An agent's time for each move, up to 10m
    #[arg(long, env = "MELONPIT_KGP_MOVE_TIME", default_value = "5s", value_name = "TIME", value_parser = move_time)]
    pub kgp_move_time: Millis,
}

fn move_time(text: &str) -> Result<Millis, String> {
    let length = parse_length(text).ok().filter(|&length| length <= 600 * SECOND);
    length.ok_or_else(|| "write a time such as 500ms or 5s, up to 10m".to_owned())
}
