//! The flags for scheduled backups. An empty value is the same as none.

use std::{ffi::OsString, path::PathBuf};

use super::values::{or_default, parse_length};
use crate::support::time::{Millis, SECOND};

const DEFAULT_EVERY: &str = "1d";
const DEFAULT_KEPT: &str = "14";
const MOST_KEPT: u32 = 1000;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Backups")]
pub(crate) struct BackupOptions {
    /// Take backups on a schedule, and keep them in this folder
    #[arg(long = "backups", env = "MELONPIT_BACKUPS", value_name = "DIR")]
    backup_folder: Option<OsString>,
    /// How long after the newest backup the next is taken
    #[arg(long, env = "MELONPIT_BACKUP_EVERY", default_value = DEFAULT_EVERY, value_name = "TIME", value_parser = interval)]
    pub backup_every: Millis,
    /// How many backups are kept. Older ones are deleted
    #[arg(long, env = "MELONPIT_BACKUPS_KEPT", default_value = DEFAULT_KEPT, value_name = "COUNT", value_parser = count)]
    pub backups_kept: u32,
}

impl BackupOptions {
    pub(crate) fn folder(&self) -> Option<PathBuf> {
        self.backup_folder.as_ref().filter(|folder| !folder.is_empty()).map(PathBuf::from)
    }
}

fn interval(text: &str) -> Result<Millis, String> {
    let length = parse_length(or_default(text, DEFAULT_EVERY)).ok().filter(|length| *length >= SECOND);
    length.ok_or_else(|| "write a time such as 6h or 1d, from 1s to 365d".to_owned())
}

fn count(text: &str) -> Result<u32, String> {
    let count = or_default(text, DEFAULT_KEPT).parse().ok().filter(|count| (1..=MOST_KEPT).contains(count));
    count.ok_or_else(|| format!("write a number from 1 to {MOST_KEPT}"))
}
