//! The host's switches.

pub(crate) mod site;

use clap::builder::FalseyValueParser;

use crate::wire::{ChatMode, Code, Problem};

#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "What players may do")]
pub(crate) struct Policy {
    /// Refuse new accounts and bots. Guests still play, and `melonpit players add` still makes accounts
    #[arg(long, env = "MELONPIT_NO_REGISTRATION", value_parser = FalseyValueParser::new())]
    pub no_registration: bool,
    /// What may be said in rooms
    #[arg(long, env = "MELONPIT_CHAT", default_value = "on", ignore_case = true)]
    pub chat: ChatMode,
    /// Refuse analysis and reviews to everyone, as during a competition
    #[arg(long, env = "MELONPIT_NO_ANALYSIS", value_parser = FalseyValueParser::new())]
    pub no_analysis: bool,
}

impl Policy {
    pub(crate) fn admit_registration(&self) -> Result<(), Problem> {
        if self.no_registration { Err(Code::Forbidden.because("the host has closed registration")) } else { Ok(()) }
    }
}
