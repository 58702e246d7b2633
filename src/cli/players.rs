//! `melonpit players`: the host's say over players. It is safe beside a running server.

use crate::{
    config::DatabaseOptions,
    domain::staff::Actor,
    services::players::Players,
    store::{Role, Store},
    wire::StaffRole,
};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the newest players whose names hold some text, with their ids
    Find {
        text: String,
        #[command(flatten)]
        database: DatabaseOptions,
    },
    /// Make an account, even with registration closed, and print its password
    Add {
        name: String,
        #[command(flatten)]
        database: DatabaseOptions,
    },
    /// Give an account a new password, print it, and sign its devices out
    ResetPassword(Who),
    /// Change a player's name, in past matches too, and lock it
    Rename {
        #[command(flatten)]
        who: Who,
        new_name: String,
    },
    /// Let a player who was renamed change their name again
    UnlockName(Who),
    /// Refuse a player and their bots everything that needs a token, and take them off the leaderboards
    Ban(Who),
    /// Lift a ban
    Unban(Who),
    /// Give an account a role, in place of any that it has
    Appoint {
        #[command(flatten)]
        who: Who,
        #[arg(ignore_case = true)]
        role: StaffRole,
    },
    /// Take an account's role away
    Dismiss(Who),
}

#[derive(clap::Args)]
struct Who {
    /// An account's name, or any player's id
    player: String,
    #[command(flatten)]
    database: DatabaseOptions,
}

pub(super) async fn run(Args { action }: Args) -> anyhow::Result<()> {
    let database = match &action {
        Action::Find { database, .. } | Action::Add { database, .. } => database,
        Action::Rename { who, .. } | Action::Appoint { who, .. } => &who.database,
        Action::ResetPassword(who)
        | Action::UnlockName(who)
        | Action::Ban(who)
        | Action::Unban(who)
        | Action::Dismiss(who) => &who.database,
    };
    let store = Store::open(&database.url(), Role::Command).await?;
    store.fill_in_skeletons().await?;
    let players = Players::for_host(store);
    match &action {
        Action::Find { text, .. } => {
            let found = players.named_like(text).await?;
            anyhow::ensure!(!found.is_empty(), "no player's name holds {text:?}");
            for record in found {
                let ban = if record.is_banned { " (banned)" } else { "" };
                println!("{}  {:7}  {}{ban}", record.player.id, record.kind.name(), record.player.name);
            }
        }
        Action::Add { name, .. } => {
            println!("The password of {} is {}", name.trim(), players.add_account(Actor::COMMAND_LINE, name).await?)
        }
        Action::ResetPassword(who) => {
            let found = players.find(&who.player).await?;
            let password = players.reset_password(Actor::COMMAND_LINE, found.player.id).await?;
            println!("The password of {} is now {password}", found.player.name);
        }
        Action::Rename { who, new_name } => {
            let player = players.find(&who.player).await?.player;
            let renamed = players.force_name(Actor::COMMAND_LINE, player.id, Some(new_name)).await?;
            println!("{} is now {}", player.name, renamed.name);
        }
        Action::UnlockName(who) => {
            let player = players.find(&who.player).await?.player;
            players.unlock_name(Actor::COMMAND_LINE, player.id).await?;
            println!("The name of {} can be changed again", player.name);
        }
        Action::Ban(who) | Action::Unban(who) => {
            let found = players.find(&who.player).await?;
            let is_banned = matches!(action, Action::Ban(_));
            players.set_ban(Actor::COMMAND_LINE, found.player.id, is_banned).await?;
            println!("{} is {}", found.player.name, if is_banned { "banned" } else { "no longer banned" });
        }
        Action::Appoint { who, role } => {
            let player = players.find(&who.player).await?.player;
            players.set_role(Actor::COMMAND_LINE, player.id, Some(*role)).await?;
            println!("{} now has the role of {}", player.name, format!("{role:?}").to_lowercase());
        }
        Action::Dismiss(who) => {
            let player = players.find(&who.player).await?.player;
            players.set_role(Actor::COMMAND_LINE, player.id, None).await?;
            println!("{} now has no role", player.name);
        }
    }
    Ok(())
}
