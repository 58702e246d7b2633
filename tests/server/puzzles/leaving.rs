//! Merges, the export, deletion and retention.

use serde_json::json;

use super::{finish, lesson_names, miss, record, solve, solve_daily, today};
use crate::{
    players::PASSWORD,
    support::{Database, Server, eventually},
    tournaments::list,
};

on_both_databases!(practice_is_merged_exported_and_erased, a_guest_who_has_practised_is_not_idle);

async fn practice_is_merged_exported_and_erased(database: Database) {
    let server = &Server::start(&database).await;
    let (guest, account) = (server.guest("Guest").await, server.account("Ana").await);
    let date = today().to_string();
    solve_daily(server, &guest, &date).await;
    solve(server, &guest, "1-1").await;
    let sungka = server.post("/me/puzzles/sungka/1-1/attempts", json!({"missed": true})).by(&guest).await.ok();
    // More than pass, are exported or are deleted at once.
    let copies = "WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 260) \
        INSERT INTO puzzle_attempts SELECT player, game, 2, n, tried_at, first_try, 0, solved, streak_day, is_merged \
        FROM puzzle_attempts CROSS JOIN copies WHERE game = 'sungka'";
    database.execute(copies).await;
    let own = miss(server, &account, "1-1").await;
    for (player, lesson) in [(&guest, "sow"), (&guest, "end"), (&account, "sow")] {
        finish(server, player, "kalah", lesson).await.ok();
    }

    for _ in 0..2 {
        server.post("/me/merge", json!({"guest_token": guest.token})).by(&account).await.ok();
        let merged = record(server, &account, &format!("puzzle=1-1&date={date}")).await;
        assert_eq!(merged["rating"], own["rating"]);
        assert_eq!([&merged["tried"], &merged["first_tries"], &merged["streak"]], [2, 1, 1]);
        let (twice_tried, daily) = (&merged["attempt"], &merged["daily"]);
        assert_eq!([&twice_tried["first_try"], &twice_tried["solved"], &daily["solved"]], [false, true, true]);
        let inherited = server.get("/me/puzzles/sungka").by(&account).await.ok();
        assert_eq!((&inherited["rating"], &inherited["tried"]), (&sungka["rating"], &json!(261)));
    }

    let export = server.get("/me/export").by(&account).await.ok();
    assert_eq!([list(&export["puzzle_attempts"]).len(), list(&export["puzzle_ratings"]).len()], [263, 2]);
    assert_eq!(lesson_names(&export), ["end", "sow"]);

    server.api("DELETE", "/me").json(json!({"password": PASSWORD})).by(&account).await.ok();
    for table in ["puzzle_attempts", "puzzle_ratings", "finished_lessons"] {
        assert_eq!(database.number(&format!("SELECT count(*) FROM {table}")).await, 0, "{table}");
    }
}

async fn a_guest_who_has_practised_is_not_idle(database: Database) {
    let server = &Server::start(&database).await;
    let host = server.administrator().await;
    let (solver, learner) = (server.guest("Solver").await, server.guest("Learner").await);
    miss(server, &solver, "1-1").await;
    finish(server, &learner, "kalah", "sow").await.ok();
    // The youngest, so the others are old enough whenever this one is.
    let idle = server.guest("Idle").await;
    server.change_settings(&host, json!({"keep_idle_guests_s": 1})).await.ok();
    let is_gone = async || server.get("/me").by(&idle).await.status == 401;
    eventually("the idle guest to go", async || is_gone().await.then_some(())).await;
    for kept in [&solver, &learner] {
        server.get("/me").by(kept).await.ok();
    }
}
