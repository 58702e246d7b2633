//! The limits on counts, under simultaneous requests. On Postgres the requests are spread over two nodes.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::{
    players::{Nodes, text},
    support::{Answer, Database, Guest, Server, eventually},
    tournaments::list,
};

on_both_databases!(
    rooms_and_tournaments_stop_at_their_limits,
    challenges_bots_and_blocks_stop_at_their_limits,
    accepted_challenges_count_for_both_players,
    rematches_count_as_unfinished_games,
    copies_of_the_request_for_the_last_place_all_get_its_room,
);

const THREE_ROOMS: [&str; 2] = ["--max-open-rooms", "3"];

/// Sends the requests at once, to each node in turn. Gives how many succeeded; the rest must name `cause`.
async fn race(nodes: &Nodes, count: usize, cause: &str, ask: impl AsyncFn(&Server, usize) -> Answer) -> usize {
    let answers = join_all((0..count).map(|index| ask(nodes.both()[index % 2], index))).await;
    let (granted, refused): (Vec<_>, Vec<_>) = answers.into_iter().partition(|answer| answer.status < 300);
    refused.iter().for_each(|answer| assert!(answer.text.contains(cause), "{}", answer.text));
    granted.len()
}

async fn guests(server: &Server, count: usize) -> Vec<Guest> {
    join_all((0..count).map(|_| server.guest("Bo"))).await
}

async fn unfinished_games(server: &Server, player: &Guest) -> usize {
    list(&server.get("/me/rooms?limit=200").by(player).await.ok()["rooms"]).len()
}

async fn rooms_and_tournaments_stop_at_their_limits(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let here = nodes.both()[0];
    let ana = here.guest("Ana").await;
    let open = async |node: &Server, _| node.post("/rooms", json!({"game": "kalah"})).by(&ana).await;
    assert_eq!(race(&nodes, 120, "100 unfinished games", open).await, 100);
    assert_eq!(unfinished_games(here, &ana).await, 100);

    let bo = here.guest("Bo").await;
    let cup = json!({"name": "Cup", "format": "swiss", "game": "kalah"});
    let create = async |node: &Server, _| node.post("/tournaments", cup.clone()).by(&bo).await;
    assert_eq!(race(&nodes, 100, "50 unfinished tournaments", create).await, 50);
}

async fn challenges_bots_and_blocks_stop_at_their_limits(database: Database) {
    let nodes = Nodes::start(&database, &["--no-rate-limits"]).await;
    let here = nodes.both()[0];
    let ana = here.account("Ana").await;
    let others = guests(here, 110).await;
    let challenge = async |node: &Server, index: usize| {
        node.post("/challenges", json!({"to": others[index].id, "game": "kalah"})).by(&ana).await
    };
    assert_eq!(race(&nodes, 110, "100 open challenges", challenge).await, 100);

    let add_bot =
        async |node: &Server, index| node.post("/me/bots", json!({"name": format!("Robot {index}")})).by(&ana).await;
    assert_eq!(race(&nodes, 110, "100 bots", add_bot).await, 100);

    let new_id = if database.is_postgres() { "gen_random_uuid()" } else { "randomblob(16)" };
    let earlier_blocks = format!(
        "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 999) \
         INSERT INTO blocks SELECT id, {new_id}, true FROM players, numbers WHERE name = 'Ana'"
    );
    database.execute(&earlier_blocks).await;
    let mute = async |node: &Server, index: usize| {
        node.api("PUT", &format!("/me/blocks/{}", others[index].id)).json(json!({"level": "mute"})).by(&ana).await
    };
    assert_eq!(race(&nodes, 110, "muted or blocked 1000", mute).await, 1);
    assert_eq!(race(&nodes, 110, "muted or blocked 1000", mute).await, 1, "that one can still be changed");
}

async fn accepted_challenges_count_for_both_players(database: Database) {
    let nodes = Nodes::start(&database, &THREE_ROOMS).await;
    let here = nodes.both()[0];
    let ana = here.guest("Ana").await;
    let others = guests(here, 20).await;
    let mut acceptances = Vec::new();
    for (index, other) in others.iter().enumerate() {
        let (from, to) = if index % 4 < 2 { (&ana, other) } else { (other, &ana) };
        let made = here.post("/challenges", json!({"to": to.id, "game": "kalah"})).by(from).await.ok();
        acceptances.push((format!("/challenges/{}/accept", text(&made["id"])), to));
    }
    let accept_or_open = async |node: &Server, index: usize| match acceptances.get(index) {
        Some((path, to)) => node.post(path, json!({})).by(to).await,
        None => node.post("/rooms", json!({"game": "kalah"})).by(&ana).await,
    };
    assert_eq!(race(&nodes, 24, "3 unfinished games", accept_or_open).await, 3);
    assert_eq!(unfinished_games(here, &ana).await, 3);
}

async fn rematches_count_as_unfinished_games(database: Database) {
    let server = Server::start_with(&database, &THREE_ROOMS).await;
    let ana = server.guest("Ana").await;
    let mut sockets = Vec::new();
    for _ in 0..10 {
        let mut socket = server.join(&server.open_room(&ana, json!({"game": "kalah", "bot": 1})).await, &ana).await;
        socket.ask(json!({"type": "resign"})).await;
        sockets.push(socket);
    }
    let answers = sockets.iter_mut().map(async |socket| {
        socket.send(json!({"type": "offer", "kind": "rematch"})).await;
        let is_answered = |frame: &Value| frame["type"] == "state" && frame.get("offers").is_none();
        socket.until(|frame| frame["code"] == "rate_limited" || is_answered(frame)).await
    });
    assert_eq!(join_all(answers).await.iter().filter(|answer| answer["rematch"].is_string()).count(), 3);
    assert_eq!(unfinished_games(&server, &ana).await, 3);
}

async fn copies_of_the_request_for_the_last_place_all_get_its_room(database: Database) {
    let nodes = Nodes::start(&database, &["--max-open-rooms", "1"]).await;
    let ana = nodes.both()[0].guest("Ana").await;
    let open = async |node: &Server, _| {
        node.post("/rooms", json!({"game": "kalah"})).header("Idempotency-Key", "one").by(&ana).await
    };
    assert_eq!(race(&nodes, 20, "unfinished games", open).await, 20);
    assert_eq!(unfinished_games(nodes.both()[0], &ana).await, 1);
}

#[tokio::test]
async fn a_seeker_at_the_limit_loses_the_seek_and_holds_nobody_up() {
    let server = Server::start_with(&Database::sqlite(), &["--max-open-rooms", "1"]).await;
    let seek = async |player: &Guest| server.post("/seeks", json!({"game": "kalah"})).by(player).await.ok();
    let outcome = async |player: &Guest, seek: &Value| {
        let path = format!("/challenges/{}", text(&seek["id"]));
        let closed = async || Some(server.get(&path).by(player).await.ok()).filter(|seek| seek["status"] != "open");
        eventually("the seek to close", closed).await["status"].clone()
    };
    let [ana, bo, cy] = guests(&server, 3).await.try_into().unwrap();
    let anas = seek(&ana).await;
    server.open_room(&ana, json!({"game": "kalah"})).await;
    let bos = seek(&bo).await;
    assert_eq!(outcome(&ana, &anas).await, "cancelled");
    seek(&cy).await;
    assert_eq!(outcome(&bo, &bos).await, "accepted");
}

#[tokio::test]
async fn spectators_who_arrive_together_stop_at_their_limit() {
    let mut server = Server::start_with(&Database::sqlite(), &["--max-spectators", "3"]).await;
    let id = server.open_room(&server.guest("Ana").await, json!({"game": "kalah"})).await;
    // They all wait for the room to be loaded.
    server.restart().await;
    let mut sockets = join_all((0..40).map(|_| server.connect(&id))).await;
    let answers = join_all(sockets.iter_mut().map(|socket| socket.ask(json!({"type": "watch"})))).await;
    assert_eq!(answers.iter().filter(|answer| answer["type"] == "joined").count(), 3);
}
