//! First tries, the rating, the streak, the next puzzle, and the limits.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{attempt, finish, get_puzzle, lesson_names, miss, record, solution, solve, solve_daily, today};
use crate::{
    players::{Nodes, text},
    specs::Spec,
    support::{Database, Server},
};

on_both_databases!(
    only_the_first_try_is_rated,
    a_streak_goes_by_the_players_own_days,
    the_next_puzzle_is_new_and_suits_the_rating,
    lessons_are_kept_once_and_within_a_bound,
);

fn verdict(record: &Value) -> [bool; 2] {
    ["solved", "first_try"].map(|name| record["attempt"][name].as_bool().unwrap())
}

fn rating(record: &Value) -> i64 {
    record["rating"].as_i64().unwrap()
}

async fn only_the_first_try_is_rated(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let spec = Spec::of(here, "openapi").await;
    let ana = here.guest("Ana").await;
    let new = spec.check("get", "/me/puzzles/{game}", here.get("/me/puzzles/kalah?puzzle=1-0").by(&ana).await);
    assert_eq!((rating(&new), &new["tried"], &new["attempt"]), (1500, &json!(0), &Value::Null));

    for node in [here, there] {
        assert_eq!(solution(node, "1-0").await, ["2", "6", "5", "6"]);
    }
    // Both devices send the same wrong second move, again and again.
    let wrong = json!({"moves": ["2", "4"]});
    let sent = join_all([here, there, here, there].map(|node| attempt(node, &ana, "1-0", wrong.clone()))).await;
    let answers = sent.into_iter().map(|answer| spec.check("post", "/me/puzzles/{game}/{id}/attempts", answer));
    let answers = Vec::from_iter(answers);
    let failed = &answers[0];
    assert!(answers.iter().all(|answer| answer == failed), "{answers:?}");
    assert_eq!((verdict(failed), &failed["tried"]), ([false, false], &json!(1)));
    assert!(rating(failed) < 1500);
    assert_eq!(failed["attempt"]["rating_change"], rating(failed) - 1500);

    // A device that knows nothing of the miss solves it.
    let late = solve(there, &ana, "1-0").await;
    assert_eq!((verdict(&late), rating(&late), &late["first_tries"]), ([true, false], rating(failed), &json!(0)));
    assert_eq!(miss(here, &ana, "1-0").await, late);

    let solved = solve(here, &ana, "1-1").await;
    assert_eq!((verdict(&solved), &solved["tried"], &solved["first_tries"]), ([true, true], &json!(2), &json!(1)));
    assert!(rating(&solved) > rating(failed));
    assert_eq!(solve(there, &ana, "1-1").await, solved);
    assert_eq!(miss(there, &ana, "1-01").await, solved);
    assert_eq!(record(there, &ana, "puzzle=1-1").await, solved);

    // The miss and the solving may arrive together, from a device that was offline.
    let both = json!({"missed": true, "moves": solution(here, "2-1").await});
    assert_eq!(verdict(&attempt(here, &ana, "2-1", both).await.ok()), [true, false]);
    assert_eq!(here.get("/me/puzzles/sungka").by(&ana).await.ok()["tried"], 0);
    assert_eq!(record(here, &here.guest("Bo").await, "puzzle=1-1").await["attempt"], Value::Null);
}

async fn a_streak_goes_by_the_players_own_days(database: Database) {
    let server = &Server::start(&database).await;
    let ana = server.guest("Ana").await;
    let today = today();
    let day = |on: i64| (today + jiff::SignedDuration::from_hours(24 * on)).to_string();
    let streaks = |record: &Value| ["streak", "best_streak"].map(|name| record[name].as_u64().unwrap());

    // An old day can't be made up for.
    let old = solve_daily(server, &ana, "2026-01-05").await;
    assert_eq!((streaks(&old), &old["daily"]["solved"]), ([0, 0], &json!(true)));
    assert_eq!(streaks(&solve_daily(server, &ana, &day(-1)).await), [1, 1]);
    let morning = record(server, &ana, &format!("date={}", day(0))).await;
    assert_eq!((streaks(&morning), &morning["daily"]), ([1, 1], &Value::Null));

    // Neither a miss, nor solving it a day early, counts. Solving it on its day does, even after them.
    let id = text(&get_puzzle(server, &format!("kalah/daily?date={}", day(0)), None).await["id"]);
    let missed = attempt(server, &ana, &id, json!({"missed": true, "date": day(0)})).await.ok();
    assert_eq!((streaks(&missed), &missed["daily"]["solved"]), ([1, 1], &json!(false)));
    let early = json!({"moves": solution(server, &id).await, "date": day(-1)});
    assert_eq!(streaks(&attempt(server, &ana, &id, early).await.ok()), [1, 1]);
    let solved = solve_daily(server, &ana, &day(0)).await;
    assert_eq!((streaks(&solved), &solved["daily"]["counts_for_streak"]), ([2, 2], &json!(true)));

    for (on, expected) in [(-1, [2, 2]), (1, [2, 2]), (2, [0, 2])] {
        let sungka = server.get(&format!("/me/puzzles/sungka?date={}", day(on))).by(&ana).await.ok();
        assert_eq!((streaks(&sungka), &sungka["daily"]), (expected, &Value::Null), "{on}");
    }
    // A day is left out between these and the next two.
    database.execute("UPDATE puzzle_attempts SET streak_day = streak_day - 3, game = 'sungka'").await;
    assert_eq!(streaks(&solve_daily(server, &ana, &day(0)).await), [1, 2]);
    assert_eq!(streaks(&solve_daily(server, &ana, &day(-1)).await), [2, 2]);
}

async fn the_next_puzzle_is_new_and_suits_the_rating(database: Database) {
    let server = &Server::start(&database).await;
    let ana = server.guest("Ana").await;
    let next = async |query: &str| text(&get_puzzle(server, &format!("kalah/next?{query}"), Some(&ana)).await["id"]);
    assert_eq!(get_puzzle(server, "kalah/next?after=1-0", None).await["id"], "2-1");
    assert_eq!(next("after=1-0").await, "2-1");
    assert_eq!(database.number("SELECT count(*) FROM puzzle_attempts").await, 0);

    for id in ["1-1", "1-2"] {
        miss(server, &ana, id).await;
    }
    assert_eq!(next("after=1-0").await, "1-3");
    assert_eq!(next("after=1-999999&difficulty=3").await, "3-0");
    // Tomorrow's daily puzzle is not given away.
    assert!(next("after=1-20260104").await.len() <= "1-999999".len());

    database.execute("UPDATE puzzle_ratings SET rating = 2090").await;
    assert_eq!(next("after=1-1").await, "4-2");

    // Each of these would cost most of a point.
    database.execute("UPDATE puzzle_ratings SET rating = 0, deviation = 350").await;
    for id in ["1-4", "1-5", "1-6"] {
        assert_eq!(rating(&miss(server, &ana, id).await), 0);
    }
}

async fn lessons_are_kept_once_and_within_a_bound(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let ana = here.guest("Ana").await;
    let lessons = async || there.get("/me/lessons").by(&ana).await.ok();
    for (game, lesson) in [("kalah", "sow"), ("sungka", "sow"), ("kalah", "not_yet_written")] {
        assert_eq!(finish(here, &ana, game, lesson).await.status, 204);
    }
    let first = lessons().await;
    assert_eq!(lesson_names(&first), ["not_yet_written", "sow", "sow"]);
    finish(there, &ana, "kalah", "sow").await.ok();
    assert_eq!(lessons().await, first);

    let copies = "WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 196) \
        INSERT INTO finished_lessons (player, game, lesson, finished_at) SELECT player, game, 'copy' || n, 0 \
        FROM finished_lessons CROSS JOIN copies WHERE game = 'sungka'";
    database.execute(copies).await;
    finish(here, &ana, "kalah", "last").await.ok();
    finish(here, &ana, "kalah", "more").await.assert_refused(400, "bad_request", "at most 200 lessons");
    finish(here, &ana, "kalah", "sow").await.ok();
    assert_eq!(lesson_names(&lessons().await).len(), 200);
}

#[tokio::test]
async fn bad_input_is_refused_and_stores_nothing() {
    let server = &Server::start(&Database::sqlite()).await;
    let ana = server.guest("Ana").await;
    assert_eq!(solution(server, "1-0").await, ["2", "6", "5", "6"]);
    for (body, status, code, cause) in [
        (json!({}), 400, "bad_request", "needs moves, or missed"),
        (json!({"solved": true}), 400, "bad_request", "unknown field `solved`"),
        (json!({"moves": ["2"]}), 400, "bad_request", "the solution goes on"),
        (json!({"moves": ["2", "6", "5", "6", "1"]}), 400, "bad_request", "must end with"),
        (json!({"moves": ["4", "2"]}), 400, "bad_request", "must end with"),
        (json!({"moves": ["1"]}), 422, "illegal_move", "move 1: 1 is not legal"),
        (json!({"missed": true, "date": "soon"}), 400, "bad_request", "date"),
    ] {
        attempt(server, &ana, "1-0", body).await.assert_refused(status, code, cause);
    }
    attempt(server, &ana, "6-0", json!({"missed": true})).await.assert_refused(404, "not_found", "no puzzle");
    server.get("/puzzles/kalah/next?difficulty=0").await.assert_refused(400, "bad_request", "from 1 to 5");
    let too_long = "x".repeat(33);
    for name in ["", "Sow", "a\0b", "播撒", too_long.as_str()] {
        finish(server, &ana, "kalah", name).await.assert_refused(400, "bad_request", "a lesson's name");
    }
    for date in ["9999-12-31", "-009999-01-01"] {
        assert_eq!(record(server, &ana, &format!("date={date}")).await["tried"], 0);
    }
}

#[tokio::test]
async fn only_new_rows_spend_the_storage_budget() {
    // 1,100 bytes, of which puzzles leave 220.
    let server = &Server::start_in(&Database::sqlite(), &[], &[("MELONPIT_PLAYER_STORAGE", "0.0011")]).await;
    let ana = server.guest("Ana").await;
    for number in [0, 0, 0, 1, 2, 3, 4] {
        miss(server, &ana, &format!("1-{number}")).await;
    }
    let spent = "too much has been stored";
    attempt(server, &ana, "1-5", json!({"missed": true})).await.assert_refused(429, "rate_limited", spent);
    finish(server, &ana, "kalah", "sow").await.ok();
    finish(server, &ana, "kalah", "end").await.assert_refused(429, "rate_limited", spent);
    finish(server, &ana, "kalah", "sow").await.ok();
    assert_eq!(solve(server, &ana, "1-1").await["tried"], 5);
}
