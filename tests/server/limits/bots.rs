//! Whom the bots answer first. Each test counts moves, so none depends on the machine's speed.

use serde_json::{Value, json};

use crate::{
    support::{Database, Server, eventually},
    tournaments::{Cup, is_finished, list},
};

/// Level 8 thinks long about every move on this board, and its games last for hundreds of moves.
fn slow_game() -> Value {
    json!({"game": "sungka", "rules": {"pits": 9, "seeds": 9, "rounds": 20, "opening": "alternate"}})
}

async fn start_knockout(server: &Server, mut settings: Value, levels: impl IntoIterator<Item = u8>) -> Cup {
    settings["format"] = json!("knockout");
    let cup = Cup::create(server, settings).await;
    for level in levels {
        cup.ask(server, "POST", "/entrants", json!({"bot": level})).await.ok();
    }
    cup.start(server).await;
    cup
}

/// How many moves were played elsewhere while a newcomer waited for this level to open a small game.
async fn moves_ahead_of_a_newcomer(server: &Server, level: u8) -> f64 {
    eventually("the bots to be at work", async || (server.metric("moves_total").await > 0.0).then_some(())).await;
    let ana = server.guest("Ana").await;
    let before = server.metric("moves_total").await;
    let room = json!({"game": "kalah", "rules": {"pits": 3, "seeds": 1}, "bot": level, "seat": 1});
    let mut socket = server.join(&server.open_room(&ana, room).await, &ana).await;
    while socket.state["turn"] == 0 {
        socket.next_state().await;
    }
    server.metric("moves_total").await - before - 1.0
}

#[tokio::test]
async fn a_person_goes_before_a_tournament_of_bots() {
    let server = Server::start(&Database::sqlite()).await;
    start_knockout(&server, slow_game(), [8; 120]).await;
    for level in [1, 8] {
        let ahead = moves_ahead_of_a_newcomer(&server, level).await;
        assert!(ahead < 30.0, "level {level} answered after {ahead} other moves, of 60 games");
    }
}

#[tokio::test]
async fn a_person_goes_before_the_many_games_of_another() {
    let server = Server::start(&Database::sqlite()).await;
    let bo = server.guest("Bo").await;
    let mut room = slow_game();
    room["bot"] = json!(8);
    room["seat"] = json!(1);
    for _ in 0..60 {
        server.open_room(&bo, room.clone()).await;
    }
    for level in [1, 8] {
        let ahead = moves_ahead_of_a_newcomer(&server, level).await;
        assert!(ahead < 30.0, "level {level} answered after {ahead} other moves, of 60 games");
    }
}

#[tokio::test]
async fn bots_keep_to_a_short_clock_beside_long_searches() {
    let server = Server::start(&Database::sqlite()).await;
    start_knockout(&server, slow_game(), [8; 8]).await;
    let timed = json!({"rules": {"pits": 5, "seeds": 3}, "clock": {"initial_s": 3}});
    let finished = start_knockout(&server, timed, [8, 1]).await.when(&server, is_finished).await;
    let reasons = Vec::from_iter(list(&finished["games"]).iter().map(|game| &game["result"]["reason"]));
    assert!(!reasons.is_empty() && reasons.iter().all(|reason| *reason == "score"), "{reasons:?}");
}
