//! A class's progress, against the games that were played.

use serde_json::{Value, json};

use crate::{
    class_rules::Class,
    players::{PASSWORD, text},
    specs::Spec,
    support::{Database, Guest, Server},
    tournaments::list,
};

on_both_databases!(progress_agrees_with_the_games, a_period_and_the_time_played_are_exact);

fn results(row: &Value) -> [u64; 4] {
    ["games", "wins", "draws", "losses"].map(|name| row[name].as_u64().unwrap())
}

async fn progress_agrees_with_the_games(database: Database) {
    let server = &Server::start(&database).await;
    let spec = Spec::of(server, "openapi").await;
    let teacher = server.guest("Teacher").await;
    let class = Class::create(server, &teacher, ["Ana", "=Bo; +1", "Ana", "Di"]).await;
    let [ana, bo, namesake, di] = &class.pupils;
    let get = async |rest: &str| server.get(&class.path(rest)).by(&teacher).await;
    let begin = async |players: [&Guest; 2], game: &str| {
        server.table_for(players.map(Guest::clone), json!({"game": game})).await
    };
    let (resign, draw) = (json!({"type": "resign"}), json!({"type": "offer", "kind": "draw"}));

    let mut won = begin([ana, bo], "kalah").await;
    won.play(0, "1").await;
    won.act(1, resign.clone()).await;
    let mut drawn = begin([bo, ana], "watermelon").await;
    drawn.play_any().await;
    drawn.play_any().await;
    drawn.act(0, draw.clone()).await;
    drawn.act(1, draw).await;
    begin([&teacher, ana], "kalah").await.act(1, resign.clone()).await;
    let against_bot = server.open_room(di, json!({"game": "kalah", "bot": 1})).await;
    server.post(&format!("/rooms/{against_bot}/commands"), resign.clone()).by(di).await.ok();
    // None of these counts.
    begin([ana, bo], "kalah").await.act(0, json!({"type": "abort"})).await;
    begin([ana, bo], "kalah").await;
    let record = server.get(&format!("/matches/{}/record", won.id)).await.text;
    server.api("POST", "/matches/import").body(record).by(ana).await.ok();

    let progress = spec.check("get", "/classes/{id}/progress", get("/progress").await);
    let rows = list(&progress["pupils"]);
    assert_eq!(Vec::from_iter(rows.iter().map(results)), [[3, 1, 1, 1], [2, 0, 1, 1], [0; 4], [1, 0, 0, 1]]);
    assert_ne!(rows[0]["label"], rows[2]["label"]);
    let kalah = get(&format!("/progress?game=kalah&pupil={}", ana.id)).await.ok();
    assert_eq!(Vec::from_iter(list(&kalah["pupils"]).iter().map(results)), [[2, 1, 0, 1]]);

    // Page by page, each pupil's games add up to their row, and are those of their own history.
    for (pupil, row) in class.pupils.iter().zip(rows) {
        let (mut games, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(after) = cursor {
            let page = get(&format!("/pupils/{}/matches?limit=2&cursor={after}", pupil.id)).await;
            let page = spec.check("get", "/classes/{id}/pupils/{player}/matches", page);
            games.extend_from_slice(list(&page["matches"]));
            cursor = page["next"].as_str().map(str::to_owned);
        }
        let history = server.get(&format!("/matches?player={}", pupil.id)).by(pupil).await.ok();
        let counts = |game: &&Value| game["imported"].is_null() && game["result"]["reason"] != "aborted";
        assert!(
            games
                .iter()
                .map(|game| &game["id"])
                .eq(list(&history["matches"]).iter().filter(counts).map(|game| &game["id"]))
        );
        assert_eq!(row["games"], games.len());
        assert_eq!(row["played_ms"], games.iter().map(|game| game["played_ms"].as_u64().unwrap()).sum::<u64>());
        assert_eq!(&row["last_played_at"], games.first().map_or(&Value::Null, |game| &game["finished_at"]));
    }

    let sheet = get("/progress.csv?game=watermelon&to=2020-01-01").await;
    let lines = Vec::from_iter(sheet.text.trim_start_matches('\u{feff}').lines());
    let header =
        "Name,Games,Wins,Draws,Losses,Minutes played,Puzzles tried,Puzzles solved at first try,Lessons finished";
    assert_eq!([lines[0], lines[2]], [header, "'=Bo; '+1,0,0,0,0,0,0,0,0"]);
    get("/progress?from=last week").await.assert_refused(400, "bad_request", "from must be like");
    get("/progress?since=2026-01-01").await.assert_refused(400, "bad_request", "unknown field `since`");
    get("/progress?from=2026-02-02&to=2026-01-01").await.assert_refused(400, "bad_request", "before it begins");
    get(&format!("/pupils/{}/matches", teacher.id)).await.assert_refused(404, "not_found", "no pupil");

    // One pupil is removed. Another makes an account, whose games are no business of the teacher's.
    server.api("DELETE", &class.path(&format!("/pupils/{}", namesake.id))).by(&teacher).await.ok();
    class.set(server, json!({"archived": true})).await;
    let account = server.post("/accounts", json!({"name": "Diana", "password": PASSWORD})).by(di).await.ok();
    begin([&Guest::from_session(&account), &server.guest("Zed").await], "kalah").await.act(1, resign).await;
    class.set(server, json!({"archived": false})).await;
    let later = get("/progress").await.ok();
    let later = list(&later["pupils"]);
    assert_eq!(Vec::from_iter(later.iter().map(|row| text(&row["label"]))), ["Ana", "=Bo; +1", "Di"]);
    assert_eq!(results(&later[2]), [1, 0, 0, 1]);
    assert_eq!(list(&get(&format!("/pupils/{}/matches", di.id)).await.ok()["matches"]).len(), 1);
}

async fn a_period_and_the_time_played_are_exact(database: Database) {
    let server = &Server::start(&database).await;
    let teacher = server.guest("Teacher").await;
    let class = Class::create(server, &teacher, ["Ana", "Bo"]).await;
    let get = async |rest: &str| server.get(&class.path(rest)).by(&teacher).await;
    let mut table = server.table_for(class.pupils.clone(), json!({"game": "kalah"})).await;
    table.play(0, "1").await;
    table.play(1, "1").await;
    table.act(1, json!({"type": "offer", "kind": "draw"})).await;
    table.play(0, "2").await;
    table.act(1, json!({"type": "resign"})).await;

    // Bo joins after an hour. The moves take 5 s, a night and 25 s, and he resigns at 16:30 UTC on 1 March 2026.
    let end: i64 = 1_772_382_600_000;
    let times = [0, 3600, 3605, 40_000, 40_010, 40_025, 40_100].map(|seconds| end - (40_100 - seconds) * 1000);
    for (seq, at) in times.iter().enumerate() {
        database.execute(&format!("UPDATE events SET at = {at} WHERE seq = {seq}")).await;
    }
    for index in ["matches", "participations"] {
        database.execute(&format!("UPDATE {index} SET finished_at = {end}")).await;
    }
    assert_eq!(get("/progress").await.ok()["pupils"][0]["played_ms"], (5 + 120 + 25) * 1000);
    assert!(get("/progress.csv").await.text.contains("\r\nAna,1,1,0,0,2.5,0,0,0\r\n"));
    assert!(get("/progress.csv?decimal_comma=true").await.text.contains("\r\nBo;1;0;0;1;2,5;0;0;0\r\n"));

    // In Manila it was already the 2nd.
    for (period, games) in [
        ("from=2026-03-01&to=2026-03-01", 1),
        ("from=2026-03-02", 0),
        ("from=2026-03-02T00:00:00%2B08:00&to=2026-03-03T00:00:00%2B08:00", 1),
        ("to=2026-03-02T00:00:00%2B08:00", 0),
        ("from=2026-03-01T16:30:00Z", 1),
        ("to=2026-03-01T16:30:00Z", 0),
    ] {
        assert_eq!(get(&format!("/progress?{period}")).await.ok()["pupils"][1]["games"], games, "{period}");
        let page = get(&format!("/pupils/{}/matches?{period}", class.pupils[1].id)).await.ok();
        assert_eq!(list(&page["matches"]).len(), games, "{period}");
    }

    // More games than are read at once.
    let copies = "WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 400) \
        INSERT INTO participations SELECT player, finished_at - n, id, opponent, game, half_points, listed, category \
        FROM participations CROSS JOIN copies";
    database.execute(copies).await;
    let ana = &get("/progress").await.ok()["pupils"][0];
    assert_eq!((results(ana), &ana["played_ms"]), ([401, 401, 0, 0], &json!(401 * 150_000)));
    assert_eq!(ana["last_played_at"], "2026-03-01T16:30:00Z");
}
