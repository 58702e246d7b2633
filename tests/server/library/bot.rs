//! `examples/thinking_bot.rs`, on a board where the first seat wins by force, and the proof takes a few hundred nodes.

#[allow(dead_code, reason = "its `main` only reads the arguments of `run`")]
#[path = "../../../examples/thinking_bot.rs"]
mod thinking_bot;

use melonpit::{
    client::{Client, Clock, NewChallenge, NewRoom, Notice, Uuid},
    engine::{Bot, Level, Tables},
    rules::{GameKind, Seat, Setup},
};
use serde_json::json;

use super::{hear, state_where};
use crate::{
    client::guest,
    support::{Database, Server},
};

fn won_for_the_first_seat() -> Setup {
    Setup::new(GameKind::Kalah).with_rule("pits", 3).with_rule("seeds", 3)
}

/// Plays the second seat, and gives the winner.
async fn oppose(client: &Client, id: Uuid, level: u8) -> Option<Seat> {
    let mut room = client.join(id).await.unwrap();
    let mut bot = Bot::new(Level::new(level).unwrap(), &Tables::none(), 1);
    loop {
        let state = state_where(&mut room, |state| state.to_move == [Seat::Second] || state.result.is_some()).await;
        if let Some(result) = state.result {
            return result.winner;
        }
        let game = room.game(&state).await.unwrap().unwrap();
        room.play(&state, bot.choose(&game, Seat::Second, None).unwrap()).unwrap();
    }
}

#[tokio::test]
async fn the_example_wins_in_the_room_of_a_link() {
    let server = Server::start(&Database::sqlite()).await;
    let ana = guest(&server.url).await;
    let mut new = NewRoom::new(won_for_the_first_seat());
    new.seat = Some(Seat::Second);
    let id = ana.open_room(&new).await.unwrap().id;
    let (link, tables) = (ana.link(id), Tables::none());
    let (ran, winner) = tokio::join!(thinking_bot::run(&link, None, &tables), oppose(&ana, id, 7));
    ran.unwrap();
    assert_eq!(winner, Some(Seat::First));
}

#[tokio::test]
async fn the_example_wins_a_challenge_on_the_clock_and_then_a_fixture() {
    let server = Server::start(&Database::sqlite()).await;
    let (ana, bot) = (guest(&server.url).await, server.guest("Thinker").await);
    let mut new = NewChallenge::new(bot.id.parse().unwrap(), won_for_the_first_seat());
    new.seat = Some(Seat::Second);
    new.clock = Some(Clock::live(86_400, 0));
    let challenge_and_play = async {
        let mut events = ana.events().await.unwrap();
        ana.challenge(&new).await.unwrap();
        let started = |notice| if let Notice::GameStarted { room, .. } = notice { Some(room) } else { None };
        let challenged = oppose(&ana, hear(&mut events, started).await, 1).await;

        let mut fixture = json!(won_for_the_first_seat());
        fixture["reserved"] = json!([bot.id, ana.me().await.unwrap().id]);
        let opened = server.post("/rooms", fixture).by(&server.guest("League").await).await.ok();
        [challenged, oppose(&ana, opened["id"].as_str().unwrap().parse().unwrap(), 2).await]
    };
    let tables = Tables::none();
    tokio::select! {
        ended = thinking_bot::run(&server.url, Some(bot.token.clone()), &tables) => panic!("{ended:?}"),
        winners = challenge_and_play => assert_eq!(winners, [Some(Seat::First); 2]),
    }
}
