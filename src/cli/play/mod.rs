//! `melonpit play`: a game in the terminal.

mod board;
mod input;
mod profiles;
mod room;
mod screen;
mod text;
mod unknown_fields;

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, bail};
use uuid::Uuid;

use self::{
    profiles::{Profiles, is_for_members},
    screen::Screen,
};
use super::games;
use crate::{
    client::{Client, Clock, Code, Error, NewRoom, RoomPage},
    rules::{GameKind, Seat, Setup},
};

/// Someone at a terminal would rather hear that the server is away than wait for it.
const RETRY_TIME: Duration = Duration::from_secs(3);

const SIGN_IN_HINT: &str = "A member gets a code in the browser, under Settings, and signs in here with --code";

const EXAMPLES: &str = "\
Examples:
  melonpit play kalah                      open a room, and get a link to send
  melonpit play sungka --bot 3             play the computer
  melonpit play watermelon --clock 5+3     five minutes each, and three seconds a move
  melonpit play LINK --name Bea            take the free seat, or return to your own
  melonpit play LINK --watch";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[arg(value_name = "GAME|LINK", help = target_help())]
    target: Option<String>,
    /// The server, unless a link names it
    #[arg(long, env = "MELONPIT_SERVER", default_value = "http://127.0.0.1:8080", value_name = "URL")]
    server: String,
    /// Play as the player of this name, who is made on first use and then remembered
    #[arg(long, env = "MELONPIT_NAME")]
    name: Option<String>,
    /// Become a player from another device, by the one-time code that it shows
    #[arg(long, conflicts_with = "watch")]
    code: Option<String>,
    /// Where players are remembered [default: melonpit in your configuration folder]
    #[arg(long, env = "MELONPIT_PROFILES", value_name = "DIR")]
    profiles: Option<PathBuf>,
    /// Watch, and leave a free seat free
    #[arg(long, requires = "target", conflicts_with = "RoomOptions")]
    watch: bool,
    #[command(flatten)]
    room_options: RoomOptions,
}

fn target_help() -> String {
    format!("A game to open a room for ({}), or a room's link. Without it, list the rooms", games::names(|_| true))
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Options for a new room")]
struct RoomOptions {
    /// A rule option, such as pits=4, capture=needs_opposite or swap=on; may be repeated
    #[arg(long = "rule", value_name = "NAME=VALUE", value_delimiter = ',')]
    rules: Vec<String>,
    /// Minutes plus seconds of increment (5+3), seconds (30s+1), or days a move (2d) [default: none]
    #[arg(long, value_parser = super::clock::parse)]
    clock: Option<Clock>,
    /// Your seat; 0 moves first [default: by lot]
    #[arg(long, value_parser = clap::value_parser!(i64).range(0..=1))]
    seat: Option<i64>,
    /// Play the computer, at a level from 1 to 8
    #[arg(long, value_name = "LEVEL", value_parser = clap::value_parser!(u8).range(1..=8))]
    bot: Option<u8>,
    /// List the room for everyone
    #[arg(long)]
    public: bool,
    /// Play for rating, as an account that has signed in with --code
    #[arg(long)]
    rated: bool,
    /// Start Kalah from a board that is a proved draw, drawn by lot
    #[arg(long)]
    fair_start: bool,
}

impl RoomOptions {
    fn room(&self, game: GameKind) -> anyhow::Result<NewRoom> {
        let mut setup = Setup::new(game);
        for rule in &self.rules {
            let (name, value) =
                rule.split_once('=').with_context(|| format!("write the rule {rule:?} as NAME=VALUE"))?;
            setup = setup.with_rule(name, value);
        }
        let seat = self.seat.and_then(|seat| Seat::try_from(seat).ok());
        Ok(NewRoom {
            seat,
            clock: self.clock,
            bot: self.bot,
            public: self.public,
            rated: self.rated,
            fair_start: self.fair_start,
            ..NewRoom::new(setup.resolved()?)
        })
    }
}

enum Target {
    List,
    Open(NewRoom),
    Enter(Uuid),
}

pub(super) async fn run(args: Args) -> anyhow::Result<()> {
    let (client, target) = match args.target.as_deref().map(str::trim) {
        None => (Client::new(&args.server)?, Target::List),
        Some(link) if link.contains('/') => Client::from_link(link).map(|(client, id)| (client, Target::Enter(id)))?,
        Some(word) => match word.parse() {
            Ok(id) => (Client::new(&args.server)?, Target::Enter(id)),
            Err(_) => (Client::new(&args.server)?, Target::Open(args.room_options.room(word.parse()?)?)),
        },
    };
    match target {
        Target::Open(_) if args.watch => bail!("--watch needs a room's link"),
        Target::List | Target::Enter(_) if args.room_options != RoomOptions::default() => {
            bail!("the options for a new room need a game, as in: melonpit play kalah --bot 3")
        }
        _ => {}
    }
    let client = client.with_patience(RETRY_TIME);
    connect_and_play(&args, &client, target).await.map_err(|error| match error.downcast_ref() {
        Some(Error::Unreachable(cause)) => anyhow::anyhow!("can't reach a server at {}: {cause}", client.address()),
        Some(refusal) if is_for_members(refusal) => anyhow::anyhow!("{refusal}. {SIGN_IN_HINT}"),
        _ => error,
    })
}

async fn connect_and_play(args: &Args, client: &Client, target: Target) -> anyhow::Result<()> {
    let screen = Screen::new();
    if let (Target::Enter(id), true) = (&target, args.watch) {
        let watch = async |client: Client| client.watch(*id).await.map(|room| (client, room));
        // Watching an open site needs no folder of players.
        let (client, room) = match watch(client.clone()).await {
            Err(error) if is_for_members(&error) => Profiles::open(args.profiles.clone(), client)?.read(watch).await?,
            watching => watching?,
        };
        return room::attend(&client, room, None, &screen).await;
    }
    let mut profiles = Profiles::open(args.profiles.clone(), client)?;
    let name = match &args.code {
        Some(code) => Some(profiles.remember(client.sign_in(code).await?)?.session.player.name),
        None => args.name.clone(),
    };
    let (player, id) = match target {
        Target::List => return list(client, &profiles, name.as_deref(), &screen).await,
        Target::Open(room) => {
            let player = profiles.choose(name.as_deref(), None, &screen).await?;
            let id = client.with_token(&player.session.token).open_room(&room).await?.id;
            (player, id)
        }
        Target::Enter(id) => {
            let seated = profiles.read(async |client| client.state(id).await).await?.players;
            (profiles.choose(name.as_deref(), Some((id, &seated)), &screen).await?, id)
        }
    };
    let client = client.with_token(&player.session.token);
    let room = match client.join(id).await {
        Err(error) if matches!(error.code(), Some(Code::RoomFull | Code::NotPlaying)) => {
            screen.say(&format!("{} You are watching.", text::sentence(&error.to_string())));
            client.watch(id).await?
        }
        joined => joined?,
    };
    room::attend(&client, room, Some(&player), &screen).await
}

async fn list(client: &Client, profiles: &Profiles, name: Option<&str>, screen: &Screen) -> anyhow::Result<()> {
    let show = |title: &str, page: RoomPage| {
        let more = if page.next.is_some() { " (the newest)" } else { "" };
        screen.say(&format!("{title}{more}:{}", if page.rooms.is_empty() { " none" } else { "" }));
        for room in page.rooms {
            screen.say(&format!("  {}  {}", client.link(room.id), text::summary(&room)));
        }
    };
    for profile in profiles.named(name) {
        match client.with_token(&profile.session.token).my_rooms(None).await {
            Err(error) if error.code() == Some(Code::Unauthorized) => {}
            page => show(&format!("Unfinished games of {}", profile.session.player.name), page?),
        }
    }
    show("Public rooms", profiles.read(async |client| client.public_rooms(None).await).await?);
    screen.say(&format!("\n{EXAMPLES}"));
    Ok(())
}
