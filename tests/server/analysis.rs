//! Analysis, reviews and puzzles.

use serde_json::{Value, json};

use crate::{
    specs::Spec,
    support::{Database, Server},
};

on_both_databases!(a_review_finds_the_losing_move_and_is_kept);

async fn analyse(server: &Server, line: Value) -> Value {
    server.post("/analysis", line).await.ok()
}

fn of_move<'a>(analysis: &'a Value, mv: &str) -> &'a Value {
    &analysis["moves"].as_array().unwrap().iter().find(|valued| valued["move"] == mv).unwrap()["value"]
}

/// Pit 3 wins by 4, and pit 1 loses by 2.
fn small_kalah() -> Value {
    let start = json!({"position": {"pits": [[2, 0, 1], [2, 0, 1]], "stores": [0, 0]}, "seat": 0});
    json!({"game": "kalah", "rules": {"pits": 3}, "start": start})
}

#[tokio::test]
async fn values_say_whether_they_are_exact() {
    let server = Server::start(&Database::sqlite()).await;
    let spec = Spec::of(&server, "openapi").await;
    let solved = spec.check("post", "/analysis", server.post("/analysis", small_kalah()).await);
    let exact = json!({"outcome": "win", "exact": true, "margin": 4, "to_capture": null, "score": 1.0});
    assert_eq!(solved["value"], exact);
    assert_eq!(solved["moves"][0], json!({"seat": 0, "move": "3", "value": exact, "best": true}));

    for (line, moves) in [
        (json!({"game": "kalah", "rules": {"pits": 12, "seeds": 12}}), 12),
        (json!({"game": "watermelon"}), 21),
        (json!({"game": "sungka", "rules": {"rounds": 2}}), 14),
    ] {
        let guessed = spec.check("post", "/analysis", server.post("/analysis", line).await);
        assert_eq!(guessed["moves"].as_array().unwrap().len(), moves);
        assert_eq!((&guessed["value"]["exact"], &guessed["value"]["outcome"]), (&json!(false), &Value::Null));
    }
}

#[tokio::test]
async fn the_answer_to_a_secret_choice_is_valued_without_seeing_it() {
    let server = Server::start(&Database::sqlite()).await;
    let after = |pit| json!({"game": "sungka", "moves": [{"seat": 0, "move": pit}]});
    let analysis = analyse(&server, after("1")).await;
    assert!(analysis["moves"].as_array().unwrap().iter().all(|valued| valued["seat"] == 1));
    assert_eq!(analysis, analyse(&server, after("5")).await);
}

#[tokio::test]
async fn sungkas_opening_has_a_proved_value_that_is_no_win() {
    let server = Server::start(&Database::sqlite()).await;
    let analysis = analyse(&server, json!({"game": "sungka"})).await;
    let mixed = |score| json!({"outcome": null, "exact": true, "margin": null, "to_capture": null, "score": score});
    assert_eq!(analysis["value"], mixed(0.568));
    for valued in analysis["moves"].as_array().unwrap() {
        let is_in_the_mix = ["1", "6", "7"].contains(&valued["move"].as_str().unwrap());
        assert_eq!(valued["best"], is_in_the_mix, "{valued}");
        assert_eq!(valued["value"] == mixed(if valued["seat"] == 0 { 0.568 } else { 0.432 }), is_in_the_mix);
    }
}

#[tokio::test]
async fn tables_make_watermelon_exact_and_history_still_counts() {
    let database = Database::sqlite();
    let dir = database.path("tables").display().to_string();
    let build = ["tables", "build", "--game", "watermelon", "--pieces", "3", "--tables", &dir];
    assert!(crate::support::melonpit().args(build).output().await.unwrap().status.success());
    let server = Server::start_with(&database, &["--tables", &dir]).await;
    let start = json!({"position": {"board": "11.0.......00.......1", "to_place": [0, 0]}, "seat": 0});
    let mut line = json!({"game": "watermelon", "start": start});
    let won = analyse(&server, line.clone()).await;
    assert_eq!(won["value"], json!({"outcome": "win", "exact": true, "margin": null, "to_capture": 1, "score": 1.0}));

    let dance = ["d-e", "u-r", "e-d", "r-u"];
    line["moves"] = (0..7).map(|ply| json!({"seat": ply % 2, "move": dance[ply % 4]})).collect();
    assert_eq!(of_move(&analyse(&server, line.clone()).await, dance[3])["outcome"], "draw");
    line["moves"].as_array_mut().unwrap().truncate(3);
    assert_eq!(of_move(&analyse(&server, line).await, dance[3])["outcome"], "loss");
}

async fn a_review_finds_the_losing_move_and_is_kept(database: Database) {
    let mut server = Server::start(&database).await;
    let spec = Spec::of(&server, "openapi").await;
    let mut table = server.table(small_kalah()).await;
    let route = format!("/matches/{}/review", table.id);
    server.get(&route).await.assert_refused(403, "forbidden", "once it is over");
    assert_eq!(table.play_out().await["winner"], 1);

    let (first, second) = tokio::join!(server.get(&route), server.get(&route));
    let review = spec.check("get", "/matches/{id}/review", first);
    assert_eq!(second.ok(), review);
    let (moves, values) = (review["moves"].as_array().unwrap(), review["values"].as_array().unwrap());
    assert_eq!((moves.len() as u64, values.len()), (table.state()["ply"].as_u64().unwrap(), moves.len() + 1));
    assert_eq!((&values[0]["outcome"], &values[moves.len()]["outcome"]), (&json!("win"), &json!("loss")));
    assert_eq!(review["losing_move"], 0);
    assert_eq!([&moves[0]["move"], &moves[0]["best_move"], &moves[0]["judgement"]], ["1", "3", "blunder"]);

    // This one is all estimates, which more time or a warmer solver would change.
    let mut table = server.table(json!({"game": "kalah", "rules": {"pits": 12, "seeds": 12}})).await;
    table.play_any().await;
    table.act(0, json!({"type": "resign"})).await;
    let route = format!("/matches/{}/review", table.id);
    let review = server.get(&route).await.ok();
    server.kill().await;
    database.execute("UPDATE reviews SET body = replace(body, 'move_proved\":false', 'move_proved\":true')").await;
    server.restart().await;
    let kept = server.get(&route).await.ok();
    assert_eq!((&kept["values"], &kept["losing_move_proved"]), (&review["values"], &json!(true)));
}

#[tokio::test]
async fn puzzles_are_stable_and_the_analysis_agrees_with_them() {
    let mut server = Server::start(&Database::sqlite()).await;
    let spec = Spec::of(&server, "openapi").await;
    let mut puzzles = Vec::new();
    let offered = server.get("/games").await.ok();
    let with_puzzles = offered["games"].as_array().unwrap().iter().filter(|offer| offer["puzzles"] == true);
    let games = Vec::from_iter(with_puzzles.map(|offer| offer["game"].as_str().unwrap()));
    assert_eq!(games[..3], ["kalah", "sungka", "watermelon"]);
    for game in games {
        crate::puzzles::get_puzzle(&server, &format!("{game}/1-20260105"), None).await;
        let monday = server.get(&format!("/puzzles/{game}/daily?date=2026-01-05")).await;
        let puzzle = spec.check("get", "/puzzles/{game}/daily", monday);
        assert_eq!((&puzzle["id"], &puzzle["difficulty"]), (&json!("1-20260105"), &json!(1)));
        let solution = puzzle["solution"].as_array().unwrap();
        assert_eq!(puzzle["positions"].as_array().unwrap().len(), solution.len() + 1);
        let analysis = analyse(&server, puzzle["setup"].clone()).await;
        let wins = analysis["moves"].as_array().unwrap().iter().filter(|valued| valued["value"]["outcome"] == "win");
        assert!(wins.into_iter().all(|valued| valued["move"] == solution[0]["move"]), "{puzzle}\n{analysis}");
        puzzles.push(puzzle);
    }
    // This server has computed the tables already.
    crate::puzzles::assert_as_released(&server, "watermelon").await;
    server.restart().await;
    assert_eq!(server.get("/puzzles/kalah/1-20260105").await.ok(), puzzles[0]);
    assert_eq!(server.get("/puzzles/kalah/random?difficulty=2").await.ok()["difficulty"], 2);
}

#[tokio::test]
async fn refusals_name_their_cause() {
    let server = Server::start(&Database::sqlite()).await;
    let illegal = json!({"game": "kalah", "moves": [{"seat": 0, "move": "9"}]});
    server.post("/analysis", illegal).await.assert_refused(422, "illegal_move", "move 1: there is no pit 9");
    server.get(&format!("/matches/{}/review", uuid::Uuid::nil())).await.assert_refused(404, "not_found", "no match");
    server.get("/puzzles/chess/daily").await.assert_refused(404, "not_found", "unknown game");
    server.get("/puzzles/kalah/6-1").await.assert_refused(404, "not_found", "no puzzle");
    server.get("/puzzles/kalah/random?difficulty=0").await.assert_refused(400, "bad_request", "from 1 to 5");
    server.get("/puzzles/kalah/daily?date=soon").await.assert_refused(400, "bad_request", "date");

    let strict = Server::start_with(&Database::sqlite(), &["--no-analysis"]).await;
    strict.post("/analysis", small_kalah()).await.assert_refused(403, "forbidden", "turned analysis off");
    let review = strict.get(&format!("/matches/{}/review", uuid::Uuid::nil())).await;
    review.assert_refused(403, "forbidden", "turned analysis off");
}
