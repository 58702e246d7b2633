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

/// The engine runs at a low priority, so on a busy machine it may ask the caller to come back.
pub async fn get_puzzle(server: &Server, path: &str, caller: Option<&Guest>) -> Value {
    for _ in 0..10 {
        let request = server.get(&format!("/puzzles/{path}"));
        let answer = caller.into_iter().fold(request, |request, caller| request.by(caller)).await;
        if answer.status != 429 {
            return answer.ok();
        }
    }
    panic!("the engine stays busy with {path}");
}

/// The solver's own moves. From then on this node has the puzzle at hand.
async fn solution(server: &Server, id: &str) -> Vec<Value> {
    let puzzle = get_puzzle(server, &format!("kalah/{id}"), None).await;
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
    let id = text(&get_puzzle(server, &format!("kalah/daily?date={date}"), None).await["id"]);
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
        let new = get_puzzle(server, &format!("{game}/{id}"), None).await;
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
