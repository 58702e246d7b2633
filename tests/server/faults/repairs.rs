//! `melonpit check --repair`, on rooms whose rows are damaged.

use futures_util::SinkExt;
use serde_json::{Value, json};

use super::damage::{delete_events, game, numbers, overwrite_event};
use crate::{
    players::text,
    support::{Database, Guest, Server},
    tournaments::Cup,
};

on_both_databases!(
    a_game_goes_on_from_its_sound_start,
    a_server_that_is_ahead_goes_back_to_the_repaired_log,
    a_repair_charges_nobody_time,
    a_repair_starts_every_wait_afresh,
    a_finished_match_keeps_its_result,
    a_room_with_no_first_event_leaves_the_indexes,
    an_event_of_a_newer_version_is_left_alone,
    the_indexes_are_mended_from_the_log,
);

async fn start(database: &Database) -> (Server, [Guest; 2]) {
    let server = Server::start(database).await;
    let guests = [server.guest("Ana").await, server.guest("Bo").await];
    (server, guests)
}

/// Repairs what a check finds, and gives the report. A second repair must find nothing to do.
pub async fn repair(server: &Server) -> String {
    assert!(!server.command(&["check"]).await.status.success());
    let repaired = server.command(&["check", "--repair"]).await;
    assert!(repaired.status.success(), "{repaired:?}");
    let again = String::from_utf8(server.command(&["check", "--repair"]).await.stdout).unwrap();
    assert!(again.starts_with("Rooms replayed") && again.ends_with("All agree.\n"), "{again}");
    String::from_utf8(repaired.stdout).unwrap()
}

async fn seqs(database: &Database, table: &str, room: &str) -> Vec<i64> {
    numbers(database, &format!("SELECT seq FROM {table} WHERE room = {} ORDER BY seq", database.id(room))).await
}

async fn totals(server: &Server, player: &Guest) -> Value {
    server.get(&format!("/players/{}/totals", player.id)).await.ok()["games"][0].clone()
}

async fn a_game_goes_on_from_its_sound_start(database: Database) {
    let (mut server, guests) = start(&database).await;
    let mut tables = Vec::new();
    for _ in 0..4 {
        tables.push(game(&server, &guests, json!({"game": "kalah"}), 6).await);
    }
    server.kill().await;
    delete_events(&database, &tables[0].id, "seq IN (5, 6)").await;
    overwrite_event(&database, &tables[1].id, 5, "n?t json").await;
    overwrite_event(&database, &tables[2].id, 5, r#"{"move":[0,"9",[0,0]]}"#).await;
    delete_events(&database, &tables[3].id, "seq = 1").await;
    server.restart().await;

    let report = repair(&server).await;
    let expected: [(&[i64], u32); 4] = [(&[7], 3), (&[5, 6, 7], 3), (&[5, 6, 7], 3), (&[2, 3, 4, 5, 6, 7], 0)];
    for (table, (set_aside, ply)) in tables.iter_mut().zip(expected) {
        assert!(report.contains(&table.id), "{report}");
        assert_eq!(seqs(&database, "set_aside_events", &table.id).await, set_aside);
        assert_eq!(server.watch(&table.id).await.state["players"][1]["name"], "Bo");
        table.rejoin(&server).await;
        assert_eq!(table.state()["ply"], ply);
        table.play_out().await;
    }
    let unchanged = "SELECT count(*) FROM set_aside_events WHERE length(body) = 8 AND seq = 5";
    assert_eq!(numbers(&database, unchanged).await, [1]);
    assert!(server.command(&["check"]).await.status.success());
}

async fn a_server_that_is_ahead_goes_back_to_the_repaired_log(database: Database) {
    let (server, guests) = start(&database).await;
    let mut table = game(&server, &guests, json!({"game": "kalah", "clock": {"initial_s": 600}}), 4).await;
    // The repair puts an event of its own in this one's place, so the server finds the `seq` that it expects.
    overwrite_event(&database, &table.id, 5, "").await;
    repair(&server).await;
    let seat = table.state()["to_move"][0].as_u64().unwrap() as usize;
    let next = table.sockets[seat].move_frame(table.state()["legal"][seat][0].as_str().unwrap());
    // On Postgres the server may have noticed, and closed the socket, already.
    table.sockets[seat].stream.send(next.to_string().into()).await.ok();
    while table.sockets[seat].try_next().await.is_some() {}
    table.rejoin(&server).await;
    assert_eq!(table.state()["ply"], 3);
    table.play_out().await;
    assert!(server.command(&["check"]).await.status.success());
}

async fn a_repair_charges_nobody_time(database: Database) {
    let (mut server, guests) = start(&database).await;
    let mut table = game(&server, &guests, json!({"game": "kalah", "clock": {"initial_s": 600}}), 6).await;
    server.kill().await;
    database.execute("UPDATE events SET at = at - 3600000").await;
    delete_events(&database, &table.id, "seq = 6").await;
    server.restart().await;
    repair(&server).await;
    table.rejoin(&server).await;
    let clocks = table.play_any().await["clocks_ms"].clone();
    assert!((0..2).all(|seat| clocks[seat].as_u64().unwrap() > 500_000), "{clocks}");
}

async fn a_repair_starts_every_wait_afresh(database: Database) {
    let (mut server, guests) = start(&database).await;
    let mut tables = Vec::new();
    for clock in [Value::Null, json!({"days_per_move": 1})] {
        tables.push(game(&server, &guests, json!({"game": "kalah", "clock": clock}), 6).await);
    }
    server.kill().await;
    // Each began 40 days ago, and is cut back to its first move.
    database.execute("UPDATE events SET at = at - 3456000000 WHERE seq < 3").await;
    database.execute("DELETE FROM events WHERE seq = 3").await;
    server.restart().await;
    repair(&server).await;
    for table in &mut tables {
        table.rejoin(&server).await;
        assert_eq!(table.play_any().await["ply"], 2);
    }
}

async fn a_finished_match_keeps_its_result(database: Database) {
    let server = Server::start(&database).await;
    let guests = [server.account("Ana").await, server.account("Bo").await];
    let mut rooms = Vec::new();
    for _ in 0..2 {
        let mut table = game(&server, &guests, json!({"game": "kalah", "rated": true}), 6).await;
        table.act(1, json!({"type": "resign"})).await;
        rooms.push(table.id);
    }
    let record = server.get(&format!("/matches/{}/record", rooms[0])).await.text;
    rooms.push(text(&server.api("POST", "/matches/import").body(record).by(&guests[0]).await.ok()["id"]));
    let standing = async || (totals(&server, &guests[0]).await, server.get("/leaderboards/kalah").await.ok());
    let before = standing().await;
    delete_events(&database, &rooms[0], "seq = 4").await;
    delete_events(&database, &rooms[1], "seq >= 4").await;
    delete_events(&database, &rooms[2], "seq = 3").await;

    repair(&server).await;
    assert_eq!(standing().await, before);
    let listed = server.get("/matches").by(&guests[0]).await.ok()["matches"].clone();
    for (index, id) in rooms.iter().rev().enumerate() {
        let played = server.get(&format!("/matches/{id}")).await.ok();
        assert_eq!(played["result"], json!({"winner": 0, "reason": "resignation"}));
        assert_eq!(json!([listed[index]["id"], listed[index]["ply"]]), json!([id, 2]));
    }
}

async fn a_room_with_no_first_event_leaves_the_indexes(database: Database) {
    let (mut server, guests) = start(&database).await;
    let mut table = game(&server, &guests, json!({"game": "kalah", "public": true}), 2).await;
    table.act(1, json!({"type": "resign"})).await;
    let cup = Cup::create(&server, json!({})).await;
    for guest in &guests {
        server.post(&cup.path("/entrants"), json!({})).by(guest).await.ok();
    }
    let in_cup = text(&cup.start(&server).await["games"][0]["id"]);
    server.kill().await;
    database.execute("DELETE FROM events WHERE seq = 0").await;
    server.restart().await;

    assert_eq!(repair(&server).await.matches("The room is gone").count(), 2);
    assert_eq!(seqs(&database, "set_aside_events", &table.id).await, [1, 2, 3, 4]);
    let kept = "SELECT count(*) FROM repairs WHERE index_rows LIKE '%resignation%'";
    assert_eq!(numbers(&database, kept).await, [1]);
    assert_eq!(server.get("/matches").await.ok()["matches"], json!([]));
    assert_eq!(totals(&server, &guests[0]).await["wins"], 0);
    assert_eq!(server.get(&format!("/matches/{in_cup}")).await.status, 404);
    let recorded = cup.when(&server, |cup| !cup["games"][0]["result"].is_null()).await;
    assert_eq!(recorded["games"][0]["result"]["reason"], "aborted");
}

async fn an_event_of_a_newer_version_is_left_alone(database: Database) {
    let (server, guests) = start(&database).await;
    let new_event = game(&server, &guests, json!({"game": "kalah"}), 3).await.id;
    let new_rules = game(&server, &guests, json!({"game": "kalah"}), 3).await.id;
    overwrite_event(&database, &new_event, 3, r#"{"teleport":0}"#).await;
    let bump = r#"UPDATE events SET body = replace(body, '"version":1', '"version":99') WHERE room = "#;
    database.execute(&format!("{bump}{}", database.id(&new_rules))).await;

    let refused = server.command(&["check", "--repair"]).await;
    let report = String::from_utf8(refused.stdout).unwrap();
    assert_eq!((refused.status.code(), report.matches("is left alone").count()), (Some(1), 2), "{report}");
    assert_eq!(numbers(&database, "SELECT count(*) FROM events").await, [10]);

    assert!(server.command(&["check", "--repair", "--set-aside-unknown"]).await.status.success());
    assert_eq!(seqs(&database, "events", &new_event).await, [0, 1, 2]);
    assert_eq!(seqs(&database, "set_aside_events", &new_rules).await, [0, 1, 2, 3, 4]);
}

async fn the_indexes_are_mended_from_the_log(database: Database) {
    let (server, guests) = start(&database).await;
    game(&server, &guests, json!({"game": "kalah", "public": true}), 2).await;
    game(&server, &guests, json!({"game": "kalah"}), 2).await.act(1, json!({"type": "resign"})).await;
    let lists = async || {
        let matches = server.get("/matches").by(&guests[0]).await.ok();
        (server.get("/rooms").await.ok(), matches, totals(&server, &guests[0]).await)
    };
    let before = lists().await;
    database.execute("DELETE FROM rooms; UPDATE matches SET winner = 1, ply = 9").await;
    assert!(!server.command(&["check"]).await.status.success());
    let (first, second) = tokio::join!(server.command(&["check", "--repair"]), server.command(&["check", "--repair"]));
    assert!(first.status.success() || second.status.success(), "{first:?} {second:?}");
    assert_eq!(lists().await, before);
}
