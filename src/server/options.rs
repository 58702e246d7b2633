//! A server's options as typed values. Each becomes its flag, so the two can't differ in a default or a check.

use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    fmt,
    net::SocketAddr,
    path::Path,
    time::Duration,
};

use super::config::{Config, StartError};

/// Their values may hold a password.
const SECRET_FLAGS: [&str; 3] = ["database", "nats", "acme_directory"];

/// How to serve, with a method for each flag of `melonpit serve`. It reads no `MELONPIT_*` variable, nor `DATABASE_URL`.
///
/// What is left out has its flag's default, and [`Options::build`] makes its flag's checks.
///
/// ```
/// use std::time::Duration;
///
/// use melonpit::server::{ChatMode, Options};
///
/// let options = Options::new().database("postgres://games:secret@localhost/games").chat(ChatMode::Phrases);
/// assert!(options.build().is_ok());
/// assert!(!format!("{options:?}").contains("secret"));
///
/// let refusal = options.backup_every(Duration::from_millis(10)).build().unwrap_err();
/// assert!(refusal.to_string().contains("--backup-every"));
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    /// By the method's name. A switch that is on has no value, and one that is off is left out.
    given: BTreeMap<&'static str, Option<OsString>>,
}

/// Who may organise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Organisers {
    /// Guests too.
    Anyone,
    /// Whoever has an account.
    Accounts,
    /// Organisers, moderators and administrators.
    Appointed,
}

/// What may be said in rooms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChatMode {
    /// Anything.
    On,
    /// Only the ready phrases.
    Phrases,
    /// Nothing.
    Off,
}

impl Options {
    /// Every default.
    pub fn new() -> Options {
        Options::default()
    }

    /// Checks the options. An error names the flag of the one at fault.
    pub fn build(&self) -> Result<Config, StartError> {
        Config::from_flags_alone(self.given.iter().map(|(name, value)| {
            let mut flag = OsString::from(format!("--{}", name.replace('_', "-")));
            if let Some(value) = value {
                flag.push("=");
                flag.push(value);
            }
            flag
        }))
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut options = f.debug_struct("Options");
        for (name, value) in &self.given {
            match value {
                _ if SECRET_FLAGS.contains(name) => options.field(name, &format_args!("hidden")),
                Some(value) => options.field(name, value),
                None => options.field(name, &true),
            };
        }
        options.finish()
    }
}

/// Defines a method for each flag, from the type of its value and the function that writes it.
macro_rules! flags {
    ($($(#[$doc:meta])* $name:ident($type:ty) as $write:ident;)+) => {
        impl Options {
            $(
                $(#[$doc])*
                pub fn $name(mut self, value: $type) -> Options {
                    match $write(value) {
                        Given::Value(value) => self.given.insert(stringify!($name), Some(value)),
                        Given::On => self.given.insert(stringify!($name), None),
                        Given::Absent => self.given.remove(stringify!($name)),
                    };
                    self
                }
            )+
        }

        #[cfg(test)]
        const METHODS: &[&str] = &[$(stringify!($name)),+];
    };
}

flags! {
    /// The address to listen on. With port 0 the system chooses one.
    listen(impl Into<SocketAddr>) as address;
    /// Serves HTTPS under this name. By using it you agree to the terms of Let's Encrypt.
    domain(&str) as text;
    /// With a domain: the plain address that redirects to it.
    redirect_listen(impl Into<SocketAddr>) as address;
    /// A plain address that gives `/metrics`, `/healthz` and `/readyz` to anyone.
    metrics_listen(impl Into<SocketAddr>) as address;
    /// With a domain: the URL to get its certificate from.
    acme_directory(&str) as text;
    /// A file's path, or a `sqlite://` or `postgres://` URL.
    database(impl AsRef<OsStr>) as text;
    /// The folder of the solver's tables.
    tables(impl AsRef<Path>) as path;
    /// The NATS servers by which the nodes on one Postgres hear each other.
    nats(&[&str]) as list;
    /// How often a quiet socket is pinged.
    heartbeat(Duration) as time;

    /// Serves everything under this path, such as `/games`.
    base_path(&str) as text;
    /// The address that players use, for links, QR codes and previews.
    public_url(&str) as text;
    /// The addresses or networks whose `X-Forwarded-For` is believed.
    trusted_proxies(&[&str]) as list;
    /// The other sites whose pages may call this server, or `*`.
    allowed_origins(&[&str]) as list;
    /// Push services beyond the browsers' own.
    push_origins(&[&str]) as list;

    /// Lets people in only by an invitation or a class's card.
    members_only(bool) as switch;
    /// Refuses new accounts and bots.
    no_registration(bool) as switch;
    /// Who may make a tournament or a class.
    organisers(Organisers) as choice;
    /// Refuses programs that speak the Kalah Game Protocol.
    no_agents(bool) as switch;
    /// Who may enter such programs in a tournament.
    agent_organisers(Organisers) as choice;
    /// What may be said in rooms.
    chat(ChatMode) as choice;
    /// Refuses analysis and reviews to everyone.
    no_analysis(bool) as switch;
    /// Lists every finished match, not only public and rated ones.
    list_all_matches(bool) as switch;
    /// Deletes a guest who never played after this long.
    keep_idle_guests(Duration) as time;
    /// Deletes an aborted game after this long.
    keep_aborted_games(Duration) as time;
    /// Deletes an agent's game of free play after this long.
    keep_agent_games(Duration) as time;

    /// Takes backups on a schedule, and keeps them in this folder.
    backups(impl AsRef<Path>) as path;
    /// How long after the newest backup the next is taken.
    backup_every(Duration) as time;
    /// How many backups are kept.
    backups_kept(u32) as number;

    /// Never builds a table.
    no_table_builds(bool) as switch;
    /// Builds Watermelon Chess's tables for at most this many pieces a side.
    table_pieces(u8) as number;
    /// Builds Kalah's tables for at most this many seeds in the pits.
    table_seeds(u8) as number;

    /// Turns off the limits on rates and counts. Limits on size stay.
    no_rate_limits(bool) as switch;
    /// The most sockets that may watch one room.
    max_spectators(usize) as number;
    /// The most unfinished games with which a player may open another.
    max_open_rooms(u32) as number;
    /// The megabytes that one player may add to the database at once.
    player_storage(f64) as number;
    /// The megabytes that all the players behind one address may add at once.
    address_storage(f64) as number;

    /// Cancels an invitation that nobody takes after this long.
    expire_invitations(Duration) as time;
    /// Ends a game with no clock running after this long without a move.
    expire_games(Duration) as time;
    /// How long an opponent must be gone before a timed game may be claimed.
    claim_after(Duration) as time;

    /// Takes agents of the Kalah Game Protocol over TCP too, at this address.
    kgp_listen(impl Into<SocketAddr>) as address;
    /// The pits in a row, in the agents' free play.
    kgp_pits(u8) as number;
    /// The seeds in a pit, in the agents' free play.
    kgp_seeds(u8) as number;
    /// An agent's time for each move.
    kgp_move_time(Duration) as time;
}

enum Given {
    Value(OsString),
    On,
    Absent,
}

fn switch(is_on: bool) -> Given {
    if is_on { Given::On } else { Given::Absent }
}

fn text(text: impl AsRef<OsStr>) -> Given {
    Given::Value(text.as_ref().to_owned())
}

fn path(path: impl AsRef<Path>) -> Given {
    text(path.as_ref())
}

fn number(number: impl ToString) -> Given {
    text(number.to_string())
}

fn address(address: impl Into<SocketAddr>) -> Given {
    let address: SocketAddr = address.into();
    text(address.to_string())
}

fn time(length: Duration) -> Given {
    text(format!("{}ms", length.as_millis()))
}

fn list(items: &[&str]) -> Given {
    if items.is_empty() { Given::Absent } else { text(items.join(",")) }
}

/// A variant of one word has the name of the flag's value.
fn choice(variant: impl fmt::Debug) -> Given {
    text(format!("{variant:?}").to_lowercase())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use clap::CommandFactory;

    use super::METHODS;
    use crate::config::Flags;

    #[test]
    fn each_flag_has_a_method() {
        let command = Flags::command();
        let flags = command.get_arguments().filter_map(|flag| Some(flag.get_long()?.replace('-', "_")));
        assert_eq!(BTreeSet::from_iter(flags), BTreeSet::from_iter(METHODS.iter().map(ToString::to_string)));
    }
}
