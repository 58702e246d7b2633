//! `melonpit copy`.

use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    config::DatabaseOptions,
    store::{CopyProgress, Role, Store},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The SQLite database, whose server must be stopped. It is left as it is
    #[arg(long, default_value = "sqlite://melonpit.db", value_name = "URL")]
    from: String,
    /// An empty Postgres database
    #[arg(long, env = "MELONPIT_COPY_TO", hide_env_values = true, value_name = "URL")]
    to: String,
}

pub(super) async fn run(Args { from, to }: Args) -> anyhow::Result<()> {
    anyhow::ensure!(to.trim().to_lowercase().starts_with("postgres"), "--to must be a postgres:// URL");
    let source = Store::open(&DatabaseOptions::at(from).url(), Role::SoleReader).await?;
    let target = Store::open(&DatabaseOptions::at(to).url(), Role::Command).await?;
    let bar =
        ProgressBar::new(0).with_style(ProgressStyle::with_template("{msg:32} {wide_bar} {human_pos}/{human_len}")?);
    let report = |CopyProgress { verb, table, done, rows }: CopyProgress| {
        bar.set_message(format!("{verb} {table}"));
        bar.set_length(rows);
        bar.set_position(done);
        // A log gets no bar, so it gets a line for each step.
        if bar.is_hidden() && done == rows {
            eprintln!("{verb} {table}: {rows} rows");
        }
    };
    let copied = source.copy_to(&target, report).await;
    bar.finish_and_clear();
    println!("Copied and verified {} rows. Start the server with --database set to the Postgres URL.", copied?);
    Ok(())
}
