//! Lists, totals, positions, exports and imports.

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

use crate::support::{Database, Guest, Server, pause};

on_both_databases!(
    matches_are_filtered_and_counted,
    a_filter_picks_from_the_whole_list,
    pages_stay_put_while_matches_are_added,
    every_opponent_is_listed_for_whoever_may_see_the_match,
    unfinished_games_are_listed,
    a_match_is_replayed_exported_and_imported,
    an_import_keeps_the_encoding_that_was_guessed,
);

/// A match that `ending` ends from seat 1.
pub async fn finished(server: &Server, guests: [&Guest; 2], room: Value, ending: &str) -> String {
    let mut table = server.table_for(guests.map(Guest::clone), room).await;
    if ending == "draw" {
        table.play(0, "1").await;
        table.play(1, "1").await;
        table.act(0, json!({"type": "offer", "kind": "draw"})).await;
        table.act(1, json!({"type": "accept", "kind": "draw"})).await;
    } else {
        table.act(1, json!({"type": ending})).await;
    }
    // Matches that end in one millisecond are in the order of their ids.
    pause(2).await;
    table.id
}

pub fn ids(list: &Value) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item["id"].as_str().unwrap().to_owned()).collect()
}

pub async fn listed(server: &Server, caller: Option<&Guest>, query: &str) -> Vec<String> {
    let ask = async |route: &str| {
        let request = server.get(&format!("{route}?{query}"));
        if let Some(caller) = caller { request.by(caller).await } else { request.await }
    };
    let (page, export) = (ids(&ask("/matches").await.ok()["matches"]), ask("/matches/export").await.text);
    assert_eq!(ids(&export.lines().map(|line| line.parse::<Value>().unwrap()).collect()), page, "{query}");
    page
}

async fn matches_are_filtered_and_counted(database: Database) {
    let server = Server::start(&database).await;
    let (ana, bo, cy) = (&server.guest("Ana").await, &server.guest("Bo").await, &server.guest("Cy").await);
    let all = [
        finished(&server, [ana, bo], json!({"game": "kalah", "public": true}), "resign").await,
        finished(&server, [bo, ana], json!({"game": "sungka"}), "resign").await,
        finished(&server, [ana, cy], json!({"game": "kalah"}), "draw").await,
        finished(&server, [cy, bo], json!({"game": "watermelon", "public": true}), "abort").await,
        finished(&server, [bo, cy], json!({"game": "kalah"}), "resign").await,
    ];
    let at = server.get(&format!("/matches/{}", all[2])).await.ok()["finished_at"].as_str().unwrap().to_owned();
    let (a, b, day) = (&ana.id, &bo.id, &at[..10]);
    for (caller, query, expected) in [
        (None, String::new(), &[3, 0][..]),
        (None, format!("player={a}&game=&limit=&cursor="), &[0]),
        (Some(ana), String::new(), &[3, 2, 1, 0]),
        (Some(ana), "limit=2".into(), &[3, 2]),
        (Some(ana), format!("player={a}"), &[2, 1, 0]),
        (Some(ana), format!("player={b}"), &[3, 1, 0]),
        (Some(ana), format!("player={}&opponent={b}", a.to_uppercase()), &[1, 0]),
        (Some(cy), format!("player={a}&opponent={b}"), &[0]),
        (Some(ana), "game=KALAH".into(), &[2, 0]),
        (Some(ana), format!("player={a}&result=Win"), &[0]),
        (Some(ana), format!("player={a}&result=loss"), &[1]),
        (Some(ana), "result=draw".into(), &[2]),
        (None, "result=aborted".into(), &[3]),
        (Some(ana), format!("since={at}"), &[3, 2]),
        (Some(ana), format!("until={}", at.replace('Z', "+00:00")), &[1, 0]),
        (Some(ana), format!("result=draw&since={day}&until={day}"), &[2]),
        (Some(ana), "until=2001/01/31".into(), &[]),
    ] {
        let expected: Vec<String> = expected.iter().map(|index| all[*index].clone()).collect();
        assert_eq!(listed(&server, caller, &query).await, expected, "{query}");
    }

    let totals = async |path: String| {
        let games = server.get(&path).by(ana).await.ok()["games"].clone();
        json!(Vec::from_iter(games.as_array().unwrap().iter().map(|g| json!([
            g["game"],
            g["wins"],
            g["draws"],
            g["losses"]
        ]))))
    };
    assert_eq!(
        totals(format!("/players/{b}/totals")).await,
        json!([["kalah", 1, 0, 1], ["sungka", 1, 0, 0], ["watermelon", 0, 0, 0]])
    );
    let against_cy = totals(format!("/players/{a}/totals?opponent={}", cy.id)).await;
    assert_eq!(against_cy, json!([["kalah", 0, 1, 0], ["sungka", 0, 0, 0], ["watermelon", 0, 0, 0]]));
    for (query, kalah, sungka) in [
        (format!("since={at}"), [0, 1, 0], [0; 3]),
        (format!("until={at}"), [1, 0, 0], [0, 0, 1]),
        (format!("until={at}&opponent={b}&game=sungka"), [0; 3], [0, 0, 1]),
        ("until=2001-01-31".into(), [0; 3], [0; 3]),
        ("game=kalah".into(), [1, 1, 0], [0; 3]),
        ("result=draw".into(), [0, 1, 0], [0; 3]),
        ("result=aborted&since=2001-01-31".into(), [0; 3], [0; 3]),
    ] {
        let row = |game: &str, [wins, draws, losses]: [u8; 3]| json!([game, wins, draws, losses]);
        let expected = json!([row("kalah", kalah), row("sungka", sungka), row("watermelon", [0; 3])]);
        assert_eq!(totals(format!("/players/{a}/totals?{query}")).await, expected, "{query}");
    }

    // Dates don't tell a stranger when an unlisted match ended.
    for (query, losses) in [(String::new(), 1), (format!("?until={at}"), 0)] {
        let games = &server.get(&format!("/players/{a}/totals{query}")).await.ok()["games"];
        assert_eq!([&games[0]["wins"], &games[1]["losses"]], [1, losses], "{query}");
    }

    drop(server);
    pause(200).await;
    assert_eq!(listed(&Server::start_with(&database, &["--list-all-matches"]).await, None, "").await.len(), 5);
}

async fn a_filter_picks_from_the_whole_list(database: Database) {
    let (server, mut rng) = (Server::start_with(&database, &["--no-rate-limits"]).await, StdRng::seed_from_u64(1));
    let guests = [server.guest("Ana").await, server.guest("Bo").await, server.guest("Cy").await];
    for ending in ["resign", "draw", "abort"].repeat(10) {
        // The two moves before a draw are legal only in Kalah.
        let game = if ending == "draw" { "kalah" } else { ["kalah", "sungka", "watermelon"].choose(&mut rng).unwrap() };
        let room = json!({"game": game, "public": rng.random_bool(0.5)});
        let seated = Vec::from_iter(guests.sample(&mut rng, 2));
        let id = finished(&server, [seated[0], seated[1]], room, ending).await;
        let (record, importer) = (server.get(&format!("/matches/{id}/record")).await.text, guests.choose(&mut rng));
        server.api("POST", "/matches/import").body(record).by(importer.unwrap()).await.ok();
    }
    let [ana, bo, _] = &guests;
    let ending = |found: &Value, player: &str| match &found["result"] {
        result if result["reason"] == "aborted" => "aborted",
        result if result["winner"].is_null() => "draw",
        _ if found["imported"].is_object() => "",
        result if found["players"][result["winner"].as_u64().unwrap() as usize]["id"] == player => "win",
        _ => "loss",
    };
    for (caller, player, opponent) in
        [(bo, "", ""), (ana, &ana.id, ""), (bo, &ana.id, ""), (ana, &ana.id, &bo.id), (&guests[2], &ana.id, &bo.id)]
    {
        let path = format!("/matches?player={player}&opponent={opponent}");
        let whole = server.get(&format!("{path}&limit=100")).by(caller).await.ok()["matches"].clone();
        assert!(!ids(&whole).is_empty());
        for game in ["", "kalah", "sungka", "watermelon"] {
            for result in ["", "draw", "aborted", "win", "loss"].into_iter().take(if player.is_empty() { 3 } else { 5 })
            {
                let expected = (whole.as_array().unwrap().iter())
                    .filter(|found| game.is_empty() || found["game"] == game)
                    .filter(|found| result.is_empty() || ending(found, player) == result);
                let (mut seen, mut cursor) = (Vec::new(), json!(""));
                while let Some(from) = cursor.as_str() {
                    let query = format!("{path}&game={game}&result={result}&limit=4&cursor={from}");
                    let page = server.get(&query).by(caller).await.ok();
                    seen.extend(ids(&page["matches"]));
                    cursor = page["next"].clone();
                }
                assert_eq!(seen, ids(&expected.cloned().collect()), "{path} {game} {result}");
            }
        }
    }
}

async fn pages_stay_put_while_matches_are_added(database: Database) {
    let server = Server::start(&database).await;
    let (ana, bo) = (&server.guest("Ana").await, &server.guest("Bo").await);
    let mut played = Vec::new();
    for index in 0..70 {
        played.insert(
            0,
            finished(&server, [ana, bo], json!({"game": "kalah", "public": index % 3 == 0}), "resign").await,
        );
    }
    assert_eq!(server.get("/matches/export").by(ana).await.text.lines().count(), 70);
    let (mut seen, mut cursor) = (Vec::new(), json!(""));
    while let Some(from) = cursor.as_str() {
        let page = server.get(&format!("/matches?limit=10&cursor={from}")).by(ana).await.ok();
        assert_eq!(ids(&page["matches"]).len(), 10);
        seen.extend(ids(&page["matches"]));
        cursor = page["next"].clone();
        finished(&server, [ana, bo], json!({"game": "kalah"}), "resign").await;
    }
    assert_eq!(seen, played);
}

async fn every_opponent_is_listed_for_whoever_may_see_the_match(database: Database) {
    let server = Server::start(&database).await;
    let ana = &server.guest("Ana").await;
    let mut others = Vec::new();
    for (name, public) in [("Éva", true), ("Bo", false), ("Cy", false), ("Di", true)] {
        let other = server.guest(name).await;
        for _ in 0..2 {
            finished(&server, [ana, &other], json!({"game": "kalah", "public": public}), "resign").await;
        }
        others.push(other);
    }
    server.api("POST", "/matches/import").body("[Game kalah] [First Zed] 3").by(ana).await.ok();
    let path = format!("/players/{}/opponents", ana.id);
    let names = async |caller: &Guest, query: &str| {
        let (mut names, mut cursor) = (Vec::new(), json!(""));
        while let Some(from) = cursor.as_str() {
            let page = server.get(&format!("{path}?{query}&cursor={from}")).by(caller).await.ok();
            let found = page["opponents"].as_array().unwrap().iter();
            names.extend(found.map(|player| player["name"].as_str().unwrap().to_owned()));
            cursor = page["next"].clone();
        }
        names
    };
    assert_eq!(names(ana, "").await, ["Bo", "Cy", "Di", "Éva"]);
    let mut paged = names(ana, "limit=1").await;
    paged.sort();
    assert_eq!(paged, ["Bo", "Cy", "Di", "Éva"]);
    assert_eq!(names(ana, "limit=1&name=éV").await, ["Éva"]);
    assert_eq!(names(&others[1], "").await, ["Bo", "Di", "Éva"]);
    assert_eq!(names(&others[3], "limit=2").await, ["Di", "Éva"]);
    server.get(&format!("{path}?limit=1001")).await.assert_refused(400, "bad_request", "from 1 to 1000");
}

async fn unfinished_games_are_listed(database: Database) {
    let server = Server::start(&database).await;
    let mut table = server.table(json!({"game": "kalah", "public": true})).await;
    table.play(0, "1").await;
    let [ana, bo] = table.guests.clone();
    let invitation = server.open_room(&bo, json!({"game": "sungka"})).await;
    finished(&server, [&ana, &bo], json!({"game": "kalah", "public": true}), "resign").await;

    let public = server.get("/rooms").await.ok()["rooms"].clone();
    assert_eq!(ids(&public), [table.id.clone()]);
    assert_eq!(json!([public[0]["to_move"], public[0]["players"][1]["name"]]), json!([[1], "Bo"]));
    let first = server.get("/me/rooms?limit=1").by(&bo).await.ok();
    let second =
        server.get(&format!("/me/rooms?limit=1&cursor={}", first["next"].as_str().unwrap())).by(&bo).await.ok();
    assert_eq!([ids(&first["rooms"]), ids(&second["rooms"])].concat(), [invitation, table.id]);
    assert_eq!(second["next"], Value::Null);
}

async fn an_import_keeps_the_encoding_that_was_guessed(database: Database) {
    let server = Server::start(&database).await;
    let ana = server.guest("Ana").await;
    let record = b"[Game kalah]\n[First \"\xC0\xEE \xBB\xAA\"]\n3";
    let import = |file: &[u8]| server.api("POST", "/matches/import").body(file.to_vec()).header("idempotency-key", "k");
    let answer = import(record).by(&ana).await.ok();
    assert_eq!(import(record).by(&ana).await.ok(), answer);
    import(b"[Game kalah]\n4").by(&ana).await.assert_refused(400, "bad_request", "a different request");
    let stored = server.get(&format!("/matches/{}", answer["id"].as_str().unwrap())).await.ok();
    let expected = json!({"names": ["李 华", null], "date": null, "guessed_encoding": "GBK"});
    assert_eq!([&answer["imported"], &stored["imported"]], [&expected; 2]);
}

async fn a_match_is_replayed_exported_and_imported(database: Database) {
    let server = Server::start(&database).await;
    let mut table = server.table(json!({"game": "sungka", "rules": {"pits": 5, "seeds": 3, "rounds": 2}})).await;
    table.play_out().await;
    let (path, ana) = (format!("/matches/{}", table.id), &table.guests[0]);
    let positions = server.get(&format!("{path}/positions")).await.ok()["positions"].clone();
    for state in table.sockets[0].frames.iter().filter(|frame| frame["type"] == "state") {
        assert_eq!(positions[state["ply"].as_u64().unwrap() as usize]["position"], state["position"]);
    }
    assert_eq!(server.get(&format!("{path}/positions/4")).await.ok(), positions[4]);
    server.get(&format!("{path}/positions/999")).await.assert_refused(404, "not_found", "not 999");

    let (original, record) = (server.get(&path).await.ok(), server.get(&format!("{path}/record")).await.text);
    let totals = server.get(&format!("/players/{}/totals", ana.id)).await.ok();
    let import = async |text: String| server.api("POST", "/matches/import").body(text).by(ana).await;
    let imported = import(format!("\u{feff}{}", record.replace('\n', "\r\n"))).await.ok();
    assert_eq!(server.get(&format!("/matches/{}", imported["id"].as_str().unwrap())).await.ok(), imported);
    for field in ["game", "rules", "moves", "result"] {
        assert_eq!(imported[field], original[field]);
    }
    assert_eq!(json!([imported["players"], imported["imported"]["names"]]), json!([[null, null], ["Ana", "Bo"]]));
    assert_eq!(server.get(&format!("/players/{}/totals", ana.id)).await.ok(), totals);
    assert_eq!(listed(&server, Some(ana), "").await.len(), 2);
    assert_eq!(listed(&server, Some(&table.guests[1]), "").await.len(), 1);
    import("[Game \"kalah\"]\n\n3\n3".to_owned()).await.assert_refused(400, "bad_request", "line 4");

    server.open_room(ana, json!({"game": "kalah"})).await;
    let everything = String::from_utf8(server.command(&["export"]).await.stdout).unwrap();
    let everything: Vec<Value> = everything.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(everything[..2], [original, imported]);
    assert_eq!(json!([everything.len(), everything[2]["status"]]), json!([3, "waiting"]));
}
