//! Puzzles and lessons in a class's progress.

use serde_json::{Value, json};

use super::{finish, lesson_names, miss, solve};
use crate::{
    class_rules::Class,
    players::{PASSWORD, text},
    specs::Spec,
    support::{Database, Guest, Server},
    tournaments::list,
};

on_both_databases!(a_teacher_sees_the_period_and_nothing_after_leaving);

fn counts(row: &Value) -> [u64; 3] {
    ["puzzles_tried", "puzzles_solved", "lessons_finished"].map(|name| row[name].as_u64().unwrap())
}

async fn a_teacher_sees_the_period_and_nothing_after_leaving(database: Database) {
    let server = &Server::start(&database).await;
    let spec = Spec::of(server, "openapi").await;
    let teacher = server.guest("Teacher").await;
    let class = Class::create(server, &teacher, ["Ana", "Bo"]).await;
    let [ana, _] = &class.pupils;
    let get = async |rest: &str| server.get(&class.path(rest)).by(&teacher).await;
    let practice_of = |pupil: &Guest, period: &str| format!("/pupils/{}/practice?{period}", pupil.id);

    let at_home = server.guest("Ana at home").await;
    solve(server, &at_home, "2-1").await;
    finish(server, &at_home, "kalah", "capture").await.ok();
    solve(server, ana, "1-1").await;
    miss(server, ana, "1-2").await;
    finish(server, ana, "kalah", "sow").await.ok();
    // All of that was at 16:30 UTC on 1 March 2026, when it was already the 2nd in Manila.
    database.execute("UPDATE puzzle_attempts SET tried_at = 1772382600000").await;
    database.execute("UPDATE finished_lessons SET finished_at = 1772382600000").await;
    miss(server, ana, "1-3").await;
    finish(server, ana, "sungka", "relay").await.ok();

    for (period, expected) in [
        ("", [3, 1, 2]),
        ("game=sungka", [0, 0, 1]),
        ("from=2026-03-01&to=2026-03-01", [2, 1, 1]),
        ("from=2026-03-01T16:30:00Z&game=kalah", [3, 1, 1]),
        ("to=2026-03-01T16:30:00Z", [0, 0, 0]),
        ("from=2026-03-02", [1, 0, 1]),
    ] {
        let progress = spec.check("get", "/classes/{id}/progress", get(&format!("/progress?{period}")).await);
        assert_eq!(Vec::from_iter(list(&progress["pupils"]).iter().map(counts)), [expected, [0; 3]], "{period}");
        let [tried, solved, lessons] = expected;
        let sheet = get(&format!("/progress.csv?{period}")).await.text;
        assert!(sheet.contains(&format!("\r\nAna,0,0,0,0,0,{tried},{solved},{lessons}\r\n")), "{sheet}");
        let own = spec.check("get", "/classes/{id}/pupils/{player}/practice", get(&practice_of(ana, period)).await);
        let puzzles = list(&own["puzzles"]);
        let first_tries = puzzles.iter().filter(|puzzle| puzzle["first_try"] == true).count();
        assert_eq!([puzzles.len(), first_tries, lesson_names(&own).len()].map(|count| count as u64), expected);
    }
    get(&practice_of(&at_home, "")).await.assert_refused(404, "not_found", "no pupil");
    let before = get(&practice_of(ana, "")).await.ok();
    assert_eq!(text(&before["puzzles"][0]["id"]), "1-3");

    // She makes an account, goes on, and brings in what she did at home.
    class.set(server, json!({"archived": true})).await;
    let account = server.post("/accounts", json!({"name": "Anabel", "password": PASSWORD})).by(ana).await.ok();
    let account = Guest::from_session(&account);
    server.post("/me/merge", json!({"guest_token": at_home.token})).by(&account).await.ok();
    solve(server, &account, "1-2").await;
    assert_eq!(solve(server, &account, "1-999999").await["tried"], 5);
    finish(server, &account, "kalah", "end").await.ok();
    assert_eq!(counts(&get("/progress").await.ok()["pupils"][0]), [3, 1, 2]);
    assert_eq!(get(&practice_of(ana, "")).await.ok(), before);
}
