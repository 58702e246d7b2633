//! A server's checked configuration.

use std::{ffi::OsString, fmt};

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::config::Flags;

/// How to serve: the flags of `melonpit serve`, checked. [`Options`](super::Options) makes one without text.
#[derive(Clone)]
pub struct Config(pub(crate) Flags);

/// Why a server can't start, in one line.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct StartError(pub(super) anyhow::Error);

impl Config {
    /// Reads flags as the command line would, and for those left out the `MELONPIT_*` variables and `DATABASE_URL`.
    ///
    /// ```
    /// use melonpit::server::Config;
    ///
    /// let refusal = Config::from_flags(["--listen", "127.0.0.1:0", "--backups-kept", "0"]).unwrap_err();
    /// assert!(refusal.to_string().contains("from 1 to 1000"));
    /// ```
    pub fn from_flags(flags: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Config, StartError> {
        let flags = Flags::try_parse_from(command_line(flags.into_iter().map(Into::into)));
        flags.map(Config).map_err(|error| StartError(error.into()))
    }

    /// As [`Config::from_flags`], but no variable counts.
    pub(super) fn from_flags_alone(flags: impl Iterator<Item = OsString>) -> Result<Config, StartError> {
        let command = Flags::command().mut_args(|flag| flag.env(None::<&str>));
        let matches = command.try_get_matches_from(command_line(flags));
        let flags = matches.and_then(|matches| Flags::from_arg_matches(&matches));
        let flags = flags.map_err(|error| StartError(error.into()))?;
        Ok(Config(Flags { database: flags.database.without_variable(), ..flags }))
    }
}

/// Leaves out the database and NATS, whose addresses may hold passwords.
impl fmt::Debug for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Flags { ports, site, tables, .. } = &self.0;
        f.debug_struct("Config")
            .field("listen", &ports.listen())
            .field("base_path", &site.base_path)
            .field("tables", &tables.dir)
            .finish_non_exhaustive()
    }
}

fn command_line(flags: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    std::iter::once("melonpit".into()).chain(flags)
}
