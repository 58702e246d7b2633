//! Which of the solver's tables the server builds for itself.

use clap::{builder::FalseyValueParser, value_parser};

#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "The solver's tables")]
pub(crate) struct TableBuildOptions {
    /// Never build a table. Those that `melonpit tables build` writes are still used
    #[arg(long, env = "MELONPIT_NO_TABLE_BUILDS", value_parser = FalseyValueParser::new())]
    pub no_table_builds: bool,
    /// Build Watermelon Chess's tables for at most this many pieces a side
    #[arg(long, env = "MELONPIT_TABLE_PIECES", default_value_t = 6, value_name = "COUNT", value_parser = value_parser!(u8).range(3..=6))]
    pub table_pieces: u8,
    /// Build Kalah's tables for at most this many seeds in the pits; each one fewer saves over a third of their size
    #[arg(long, env = "MELONPIT_TABLE_SEEDS", default_value_t = 20, value_name = "COUNT", value_parser = value_parser!(u8).range(1..=20))]
    pub table_seeds: u8,
}
