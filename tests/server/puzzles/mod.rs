//! The puzzles and lessons that the server remembers. On Postgres a second device uses another node.

mod attempts;
mod classes;
mod leaving;

use serde_json::{Value, json};

use crate::{
    players::text,
    support::{Answer, Database, Guest, Server},
    tournaments::list,
};

/// The solver's own moves.
async fn solution(server: &Server, id: &str) -> Vec<Value> {
    let puzzle = server.get(&format!("/puzzles/kalah/{id}")).await.ok();
    let line = list(&puzzle["solution"]);
    line.iter().filter(|made| made["seat"] == line[0]["seat"]).map(|made| made["move"].clone()).collect()
}

async fn attempt(server: &Server, player: &Guest, id: &str, body: Value) -> Answer {
    server.post(&format!("/me/puzzles/kalah/{id}/attempts"), body).by(player).await
}

async fn miss(server: &Server, player: &Guest, id: &str) -> Value {
    attempt(server, player, id, json!({"missed": true})).await.ok()
}

async fn solve(server: &Server, player: &Guest, id: &str) -> Value {
    attempt(server, player, id, json!({"moves": solution(server, id).await})).await.ok()
}

async fn solve_daily(server: &Server, player: &Guest, date: &str) -> Value {
    let id = text(&server.get(&format!("/puzzles/kalah/daily?date={date}")).await.ok()["id"]);
    attempt(server, player, &id, json!({"moves": solution(server, &id).await, "date": date})).await.ok()
}

async fn record(server: &Server, player: &Guest, query: &str) -> Value {
    server.get(&format!("/me/puzzles/kalah?{query}")).by(player).await.ok()
}

async fn finish(server: &Server, player: &Guest, game: &str, lesson: &str) -> Answer {
    server.post("/me/lessons", json!({"game": game, "lesson": lesson})).by(player).await
}

fn lesson_names(answer: &Value) -> Vec<String> {
    let mut names = Vec::from_iter(list(&answer["lessons"]).iter().map(|finished| text(&finished["lesson"])));
    names.sort();
    names
}

fn today() -> jiff::civil::Date {
    jiff::tz::TimeZone::UTC.to_datetime(jiff::Timestamp::now()).date()
}

/// Links, and what players have tried, name a puzzle by its id alone. The file has what the first release gave.
pub async fn assert_as_released(server: &Server, game: &str) {
    let all = include_str!("released.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let released = Vec::from_iter(all.filter(|puzzle| puzzle["setup"]["game"] == game));
    assert!(released.len() >= 5);
    for old in released {
        let id = text(&old["id"]);
        let new = server.get(&format!("/puzzles/{game}/{id}")).await.ok();
        assert_eq!([&new["setup"], &new["solution"]], [&old["setup"], &old["solution"]], "{game} {id}");
    }
}

/// Watermelon Chess is checked in `analysis.rs`.
#[tokio::test]
async fn released_ids_name_the_same_puzzles() {
    let server = Server::start(&Database::sqlite()).await;
    for game in ["kalah", "sungka"] {
        assert_as_released(&server, game).await;
    }
}
