//! A bot that plays every game with the engine, within its clock.
//!
//! ```sh
//! cargo run --release --example thinking_bot -- LINK      # plays in that room
//! cargo run --release --example thinking_bot -- SERVER    # accepts challenges, and plays its games side by side
//! ```
//!
//! `MELONPIT_TOKEN` names its player, or else it is a new guest. `MELONPIT_TABLES` names the folder of the solver's
//! tables. To make it your own, change `think`.

use std::{collections::HashSet, env, time::Duration};

use anyhow::Context;
use melonpit::{
    client::{Challenge, ChallengeStatus, Client, Event, Notice, State, Uuid},
    engine::{Bot, Level, Tables},
    rules::{Game, Move, Outcome, Seat},
};
use tokio::task::{JoinSet, spawn_blocking};

/// Each game has a search and a transposition table of its own, so further challenges are declined.
const MOST_GAMES: usize = 4;
/// A move may take this fraction of the time left, so the clock never runs out.
const MOVES_TO_GO: u32 = 30;
/// Kept back for the network.
const RESERVE: Duration = Duration::from_secs(1);

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let target = env::args().nth(1).context("give a room's link, or a server's address")?;
    let tables = Tables::open(env::var_os("MELONPIT_TABLES").unwrap_or_else(|| "melonpit-tables".into()))?;
    run(&target, env::var("MELONPIT_TOKEN").ok(), &tables).await
}

pub async fn run(target: &str, token: Option<String>, tables: &Tables) -> anyhow::Result<()> {
    let (client, room) = match Client::from_link(target) {
        Ok((client, room)) => (client, Some(room)),
        Err(_) => (Client::new(target)?, None),
    };
    let client = client.with_token(&match token {
        Some(token) => token,
        None => client.create_guest(Some("Thinking bot")).await?.token,
    });
    match room {
        Some(room) => println!("{:?}", play(&client, room, tables).await?),
        None => take_challenges(&client, tables).await?,
    }
    Ok(())
}

/// Also plays the games that began otherwise: in a tournament, or before this program did.
async fn take_challenges(client: &Client, tables: &Tables) -> anyhow::Result<()> {
    let me = client.me().await?;
    println!("{} takes challenges, as player {}.", me.name, me.id);
    let mut events = client.events().await?;
    let mut playing = HashSet::new();
    let mut games = JoinSet::new();
    loop {
        let room = tokio::select! {
            notice = events.next() => match notice? {
                Notice::Challenge(challenge) if challenge.to.as_ref().is_some_and(|to| to.id == me.id) => {
                    answer(client, &challenge, playing.len() < MOST_GAMES).await
                }
                Notice::GameStarted { room, .. } | Notice::YourTurn { room, .. } => Some(room),
                Notice::Unknown(unknown) => {
                    eprintln!("{unknown}");
                    None
                }
                _ => None,
            },
            Some(ended) = games.join_next() => {
                let (room, result) = ended?;
                playing.remove(&room);
                println!("{}: {result:?}", client.link(room));
                None
            }
        };
        if let Some(room) = room.filter(|room| playing.insert(*room)) {
            let (client, tables) = (client.clone(), tables.clone());
            games.spawn(async move { (room, play(&client, room, &tables).await) });
        }
    }
}

/// Gives the room, if a game begins. A fixture may wait days for its opponent, and is left to `GameStarted`.
async fn answer(client: &Client, challenge: &Challenge, has_time: bool) -> Option<Uuid> {
    if challenge.status != ChallengeStatus::Open {
        return None;
    }
    let answered = if has_time && Game::new(&challenge.wish.setup).is_ok() {
        client.accept_challenge(challenge.id).await
    } else {
        client.decline_challenge(challenge.id).await
    };
    // Its maker may have cancelled it meanwhile, which is no reason to stop.
    let answered = answered.inspect_err(|error| eprintln!("{}'s challenge: {error}", challenge.from.name)).ok()?;
    answered.room.filter(|_| answered.fixture.is_none())
}

async fn play(client: &Client, id: Uuid, tables: &Tables) -> anyhow::Result<Outcome> {
    let mut room = client.join(id).await?;
    let seat = room.seat().context("it has no seat")?;
    let mut bot = Bot::new(Level::TOP, tables, rand::random());
    // An offer, or the opponent's secret choice, brings a new state for the same turn.
    let mut answered_turn = None;
    loop {
        let state = match room.next().await? {
            Event::State(state) => state,
            // The server may have lost moves, and would then use their turns again.
            Event::Reconnected(_) => {
                answered_turn = None;
                continue;
            }
            _ => continue,
        };
        if let Some(result) = state.result {
            return Ok(result);
        }
        if !state.to_move.contains(&seat) || answered_turn == Some(state.turn) {
            continue;
        }
        let Some(game) = room.game(&state).await? else { continue };
        let time = time_to_think(&state, seat);
        // The search blocks, so it gets a thread of its own. The bot comes back with all that it has proved.
        let choice;
        (choice, bot) = spawn_blocking(move || (think(&mut bot, &game, seat, time), bot)).await?;
        room.play(&state, choice.context("it has no move")?)?;
        answered_turn = Some(state.turn);
    }
}

/// None without a clock.
fn time_to_think(state: &State, seat: Seat) -> Option<Duration> {
    let left = Duration::from_millis(state.clocks_ms?[seat]);
    Some(left.saturating_sub(RESERVE) / MOVES_TO_GO)
}

fn think(bot: &mut Bot, game: &Game, seat: Seat, time: Option<Duration>) -> Option<Move> {
    bot.choose(game, seat, time)
}
