//! Pages of a SQLite file are overwritten with zeros.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use serde_json::json;
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};
use uuid::Uuid;

use super::{
    damage::{game, ids, lines, numbers},
    repairs::repair,
};
use crate::{
    players::text,
    support::{Answer, Database, Guest, Server},
};

/// A table's leaves, in the order of their keys.
async fn leaves(database: &Database, table: &str) -> Vec<i64> {
    numbers(database, &format!("SELECT pageno FROM dbstat WHERE name = '{table}' AND pagetype = 'leaf' ORDER BY path"))
        .await
}

/// Returns how many rows were on them.
async fn zero(database: &Database, pages: &[i64]) -> usize {
    let mut rows = 0;
    for page in pages {
        rows += numbers(database, &format!("SELECT ncell FROM dbstat WHERE pageno = {page}")).await[0] as usize;
    }
    let size = numbers(database, "PRAGMA page_size").await[0] as usize;
    let mut file = std::fs::read(database.path("melonpit.db")).unwrap();
    for &page in pages {
        file[(page as usize - 1) * size..][..size].fill(0);
    }
    std::fs::write(database.path("melonpit.db"), file).unwrap();
    rows
}

async fn events(database: &Database, table: &str) -> BTreeSet<(Uuid, i64, i64, String)> {
    let mut connection = SqliteConnection::connect(&database.url).await.unwrap();
    let query = AssertSqlSafe(format!("SELECT room, seq, at, CAST(body AS TEXT) FROM {table}"));
    let events = sqlx::query_as(query).fetch_all(&mut connection).await.unwrap();
    connection.close().await.unwrap();
    events.into_iter().collect()
}

/// A stopped server, whose file is the whole database. Its one player has these matches, and plays in none.
async fn with_matches(count: usize) -> (Server, Guest, Vec<String>) {
    let mut server = Server::start_with(&Database::sqlite(), &["--no-rate-limits"]).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    table.play_out().await;
    let record = server.get(&format!("/matches/{}/record", table.id)).await.text;
    let mut matches = vec![table.id.clone()];
    for _ in 1..count {
        let imported = server.api("POST", "/matches/import").body(record.clone()).by(&table.guests[0]).await;
        matches.push(text(&imported.ok()["id"]));
    }
    let player = table.guests[0].clone();
    drop(table);
    server.terminate().await;
    (server, player, matches)
}

#[tokio::test]
async fn exports_go_past_zeroed_pages_and_a_repair_loses_no_other_row() {
    let (mut server, ana, matches) = with_matches(150).await;
    let database = server.database.clone();
    let before = events(&database, "events").await;
    let leaves = leaves(&database, "events").await;
    let (third, last) = (leaves.len() / 3, leaves.len() - 1);
    let lost = zero(&database, &[0, third, third + 1, third + 4, last].map(|leaf| leaves[leaf])).await;
    server.restart().await;

    let reads = join_all(matches.iter().map(|id| server.get(&format!("/matches/{id}")).into_future())).await;
    let sound = BTreeSet::from_iter(reads.iter().filter(|read| read.status == 200).map(|read| text(&read.json["id"])));
    let left_out = matches.len() - sound.len();
    assert!((4..matches.len() / 3).contains(&left_out), "{left_out}");
    let by_command = server.command(&["export"]).await;
    assert_eq!(by_command.status.code(), Some(1));
    for export in [server.get("/matches/export").by(&ana).await.text, String::from_utf8(by_command.stdout).unwrap()] {
        let exported = lines(&export);
        assert_eq!(BTreeSet::from_iter(ids(&exported)), sound);
        assert_eq!((exported.len(), &exported.last().unwrap()["left_out"]), (sound.len(), &json!(left_out)));
    }
    assert_eq!(server.get("/me/export").by(&ana).await.ok()["matches_left_out"], left_out);
    let report = String::from_utf8(server.command(&["check"]).await.stdout).unwrap();
    for id in &matches {
        assert_eq!([report.contains(id), server.log().contains(id)], [!sound.contains(id); 2], "{id}");
    }

    // A new room belongs on the last page. Its failure must not stop the journal.
    assert_eq!(server.post("/rooms", json!({"game": "kalah"})).by(&ana).await.status, 503);
    assert_eq!(server.metric("failed_commits_total").await, 0.0);

    repair(&server).await;
    let after = &events(&database, "events").await | &events(&database, "set_aside_events").await;
    // No statement can reach the one row that lies between two damaged leaves.
    assert_eq!(before.difference(&after).count(), lost + 1);
    let exported = lines(&server.get("/matches/export").by(&ana).await.text);
    assert!(BTreeSet::from_iter(ids(&exported)).is_superset(&sound));
    assert!(exported.last().unwrap()["left_out"].is_null());
    server.table(json!({"game": "kalah"})).await.play_out().await;
    let backup = server.command(&["backup", database.path("backup.db").to_str().unwrap()]).await;
    assert!(backup.status.success(), "{backup:?}");
}

#[tokio::test]
async fn a_zeroed_page_spoils_only_the_rooms_on_it() {
    let database = Database::sqlite();
    let mut server = Server::start_with(&database, &["--no-rate-limits"]).await;
    let guests = [server.guest("Ana").await, server.guest("Bo").await];
    let (mut games, mut invitations) = (Vec::new(), Vec::new());
    for _ in 0..40 {
        games.push(game(&server, &guests, json!({"game": "kalah", "public": true}), 2).await.id);
        invitations.push(server.open_room(&guests[0], json!({"game": "kalah", "public": true})).await);
    }
    server.terminate().await;
    let leaves = leaves(&database, "events").await;
    zero(&database, &[leaves[leaves.len() / 2]]).await;
    server.restart().await;
    let report = String::from_utf8(server.command(&["check"]).await.stdout).unwrap();
    let sound = |rooms: &[String]| BTreeSet::from_iter(rooms.iter().filter(|id| !report.contains(*id)).cloned());
    let (sound_games, sound_invitations) = (sound(&games), sound(&invitations));

    // Rooms that load together share a statement.
    let mut sockets = join_all(games.iter().map(|id| server.connect(id))).await;
    let answers = join_all(sockets.iter_mut().map(|socket| socket.ask(json!({"type": "watch"})))).await;
    let loaded = games.iter().zip(answers).filter(|(_, answer)| answer["type"] == "joined");
    assert_eq!(BTreeSet::from_iter(loaded.map(|(id, _)| id.clone())), sound_games);
    assert!((25..40).contains(&sound_games.len()), "{report}");

    let lobby = server.get("/lobby").await.ok();
    let open = lobby["games"].as_array().unwrap().iter().map(|open| text(&open["room"]["id"]));
    assert_eq!(BTreeSet::from_iter(open), sound_invitations);
    let listed = BTreeSet::from_iter(ids(server.get("/rooms?limit=200").await.ok()["rooms"].as_array().unwrap()));
    assert!(listed.is_superset(&(&sound_games | &sound_invitations)));
    server.listen(&guests[1], None).await;
    assert_eq!(server.api("DELETE", "/me").by(&guests[1]).await.status, 204);
    assert!(server.metric("damaged_reads_total").await > 0.0);
}

#[tokio::test]
async fn the_feed_goes_past_a_zeroed_page_of_events() {
    let database = Database::sqlite();
    let mut server = Server::start_with(&database, &["--no-rate-limits"]).await;
    let guests = [server.guest("Ana").await, server.guest("Bo").await];
    const GAMES: usize = 30;
    for _ in 0..GAMES {
        let mut table = game(&server, &guests, json!({"game": "kalah", "public": true}), 0).await;
        table.act(1, json!({"type": "resign"})).await;
    }
    server.terminate().await;
    let leaves = leaves(&database, "events").await;
    zero(&database, &[leaves[leaves.len() / 2]]).await;
    server.restart().await;
    let read = async |path: &str| BTreeSet::from_iter(ids(server.get(path).await.ok()["matches"].as_array().unwrap()));
    let listed = read("/matches").await;
    assert!((1..GAMES).contains(&listed.len()), "{listed:?}");
    assert_eq!(read("/matches/feed").await, listed);
}

#[tokio::test]
async fn a_game_that_cannot_be_written_stops_no_other_and_no_deletion() {
    let mut server = Server::start(&Database::sqlite()).await;
    let [mut stuck, mut other] =
        [server.table(json!({"game": "kalah"})).await, server.table(json!({"game": "kalah"})).await];
    server.terminate().await;
    zero(&server.database, &leaves(&server.database, "matches").await).await;
    server.restart().await;
    stuck.rejoin(&server).await;
    other.rejoin(&server).await;
    let (refusal, _) = tokio::join!(stuck.sockets[0].ask(json!({"type": "resign"})), other.play_any());
    assert_eq!(refusal["code"], "unavailable");
    assert_eq!(server.api("DELETE", "/me").by(&stuck.guests[0]).await.status, 204);
    assert_eq!(server.log().matches(&stuck.id).count(), 1);
    repair(&server).await;
    other.play_out().await;
}

#[tokio::test]
async fn lists_and_exports_go_past_a_zeroed_page_of_matches() {
    let (mut server, ana, matches) = with_matches(150).await;
    let leaves = leaves(&server.database, "matches").await;
    let lost = zero(&server.database, &[leaves[leaves.len() / 2]]).await;
    server.restart().await;
    let listed = server.get("/matches?limit=200").by(&ana).await.ok()["matches"].as_array().unwrap().len();
    // SQLite looks for the row that follows a leaf in that leaf too.
    assert!((lost..=lost + 1).contains(&(matches.len() - listed)), "{listed} {lost}");
    assert_eq!(lines(&server.get("/matches/export").by(&ana).await.text).len(), matches.len());
}

#[tokio::test]
async fn a_repair_builds_again_what_follows_from_other_data() {
    let (mut server, ana, _) = with_matches(100).await;
    let database = server.database.clone();
    server.restart().await;
    let bo = server.guest("Bo").await;
    game(&server, &[ana.clone(), bo.clone()], json!({"game": "kalah", "public": true}), 2).await;
    let totals = format!("/players/{}/totals", ana.id);
    let lists = async |server: &Server| {
        let paths =
            ["/matches?limit=200", "/matches?limit=200&game=kalah", "/rooms", "/me/rooms", "/me/devices", &totals];
        Vec::from_iter(
            join_all(paths.map(|path| server.get(path).by(&ana).into_future())).await.into_iter().map(Answer::ok),
        )
    };
    let before = lists(&server).await;
    for names in
        [&["rooms", "matches", "participations", "totals"][..], &["participations_by_result", "tokens_by_player"]]
    {
        server.terminate().await;
        for name in names {
            zero(&database, &leaves(&database, name).await[..1]).await;
        }
        server.restart().await;
        let report = repair(&server).await;
        assert!(names.iter().all(|name| report.contains(&format!("Built {name} again"))), "{report}");
        assert_eq!(lists(&server).await, before);
    }

    server.terminate().await;
    zero(&database, &leaves(&database, "blocks").await).await;
    let refused = server.command(&["check", "--repair"]).await;
    assert_eq!((refused.status.code(), &refused.stdout[..]), (Some(1), &b"a page of blocks is damaged\n"[..]));
}

#[tokio::test]
async fn a_released_database_with_a_zeroed_page_is_upgraded_and_repaired() {
    for name in ["events", "matches", "matches_by_result"] {
        let database = Database::sqlite();
        std::fs::write(database.path("melonpit.db"), include_bytes!("../../fixtures/format-1.db")).unwrap();
        let leaves = leaves(&database, name).await;
        zero(&database, &[leaves[leaves.len() / 2]]).await;
        let mut server = Server::start(&database).await;
        repair(&server).await;
        server.restart().await;
        server.get(&format!("/matches?tournament={}", Uuid::nil())).await.ok();
    }
}
