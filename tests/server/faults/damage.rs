//! A room whose rows are damaged harms no other, and an outage is not taken for damage.

use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};

use crate::{
    players::text,
    support::{Database, Guest, Server, Table, eventually},
    tournaments::Cup,
};

on_both_databases!(
    exports_go_past_damaged_matches_and_count_them,
    a_player_with_damaged_rooms_can_be_deleted,
    a_list_goes_past_a_damaged_row_of_the_index,
    a_tournament_takes_a_damaged_games_result_from_the_index,
    the_agents_ladder_goes_past_a_whole_batch_of_damaged_games,
);

pub async fn overwrite_event(database: &Database, room: &str, seq: u32, body: &str) {
    let room = database.id(room);
    database.execute(&format!("UPDATE events SET body = '{body}' WHERE room = {room} AND seq = {seq}")).await;
}

/// `which` is a condition on `seq`.
pub async fn delete_events(database: &Database, room: &str, which: &str) {
    database.execute(&format!("DELETE FROM events WHERE room = {} AND {which}", database.id(room))).await;
}

pub async fn numbers(database: &Database, query: &str) -> Vec<i64> {
    let query = AssertSqlSafe(query);
    if database.is_postgres() {
        let mut connection = PgConnection::connect(&database.url).await.unwrap();
        return sqlx::query_scalar(query).fetch_all(&mut connection).await.unwrap();
    }
    let mut connection = SqliteConnection::connect(&database.url).await.unwrap();
    let numbers = sqlx::query_scalar(query).fetch_all(&mut connection).await.unwrap();
    connection.close().await.unwrap();
    numbers
}

/// Each must be a match to the released client.
pub fn lines(text: &str) -> Vec<Value> {
    let read = |line: &str| serde_json::from_str::<melonpit::client::Match>(line).and(line.parse()).unwrap();
    text.lines().map(read).collect()
}

pub fn ids(matches: &[Value]) -> Vec<String> {
    matches.iter().map(|found| text(&found["id"])).collect()
}

/// Its events are the opening, the second player's sitting down, and these moves.
pub async fn game(server: &Server, guests: &[Guest; 2], room: Value, moves: usize) -> Table {
    let mut table = server.table_for(guests.clone(), room).await;
    for _ in 0..moves {
        table.play_any().await;
    }
    table
}

/// Seat 1 resigns with event 6.
async fn finished_game(server: &Server, guests: &[Guest; 2]) -> String {
    let mut table = game(server, guests, json!({"game": "kalah", "public": true}), 4).await;
    table.act(1, json!({"type": "resign"})).await;
    table.id
}

async fn exports_go_past_damaged_matches_and_count_them(database: Database) {
    let server = Server::start(&database).await;
    let guests = [server.guest("Ana").await, server.guest("Bo").await];
    let mut all = Vec::new();
    for _ in 0..7 {
        all.push(finished_game(&server, &guests).await);
    }
    assert!(!server.get("/matches/export").await.text.contains("left_out"));
    overwrite_event(&database, &all[0], 3, r#"{"mo"#).await;
    delete_events(&database, &all[2], "seq = 3").await;
    delete_events(&database, &all[3], "seq >= 0").await;
    overwrite_event(&database, &all[6], 2, r#"{"move":[1,"1",[0,0]]}"#).await;
    let sound = [&all[5], &all[4], &all[1]].map(String::clone);

    let exported = lines(&server.get("/matches/export").await.text);
    assert_eq!(ids(&exported), sound);
    assert_eq!(Vec::from_iter(exported.iter().map(|line| line["left_out"].as_u64())), [None, None, Some(4)]);
    let zipped = server.client().get(format!("{}/api/v1/matches/export", server.url)).header("accept-encoding", "gzip");
    let zipped = zipped.send().await.unwrap().bytes().await.unwrap();
    assert_eq!(lines(&std::io::read_to_string(flate2::read::GzDecoder::new(&zipped[..])).unwrap()), exported);
    let none = server.get("/matches/export?limit=1").await;
    assert_eq!((none.status, none.text.as_str()), (200, ""));
    assert_eq!(none.headers["melonpit-left-out"], "1");

    let own = server.get("/me/export").by(&guests[0]).await.ok();
    assert_eq!((ids(own["matches"].as_array().unwrap()), &own["matches_left_out"]), (sound.to_vec(), &json!(4)));

    let output = server.command(&["export"]).await;
    let everything = lines(&String::from_utf8(output.stdout).unwrap());
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), everything.len(), &everything[2]["left_out"]), (Some(1), 3, &json!(4)));
    assert!(complaint.contains("4 rooms were left out"), "{complaint}");

    server.get(&format!("/matches/{}", all[0])).await.assert_refused(503, "unavailable", "event 3 is damaged");
    for id in &all {
        let times_named = usize::from(!sound.contains(id));
        assert_eq!([server.log().matches(id).count(), complaint.matches(id).count()], [times_named; 2], "{id}");
    }
    assert_eq!(server.metric("damaged_reads_total").await, 14.0);

    // What is left of this one replays, but is not the match that was played.
    delete_events(&database, &all[4], "seq > 4").await;
    assert_eq!(lines(&server.get("/matches/export").await.text)[1]["left_out"], 5);
}

async fn a_player_with_damaged_rooms_can_be_deleted(database: Database) {
    let mut server = Server::start(&database).await;
    let guests = [server.guest("Ana").await, server.guest("Bo").await];
    let mut rooms = Vec::new();
    for _ in 0..3 {
        rooms.push(game(&server, &guests, json!({"game": "kalah"}), 4).await.id);
    }
    server.kill().await;
    delete_events(&database, &rooms[1], "seq >= 0").await;
    delete_events(&database, &rooms[2], "seq = 3").await;
    server.restart().await;

    let mut events = server.listen(&guests[1], None).await;
    assert_eq!(server.api("DELETE", "/me").by(&guests[0]).await.status, 204);
    assert_eq!(events.hear("game_ended").await["room"], rooms[0]);
    let given_up = server.get(&format!("/matches/{}", rooms[0])).await.ok();
    assert_eq!(json!([given_up["result"]["winner"], given_up["players"][0]["name"]]), json!([1, "Anonymous"]));
}

async fn a_list_goes_past_a_damaged_row_of_the_index(database: Database) {
    let server = Server::start(&database).await;
    let guests = [server.guest("Ana").await, server.guest("Bo").await];
    let (sound, damaged) = (finished_game(&server, &guests).await, finished_game(&server, &guests).await);
    database.execute(&format!("UPDATE matches SET game = 'kal?h' WHERE id = {}", database.id(&damaged))).await;
    let first = server.get("/matches?limit=1").await.ok();
    let second = server.get(&format!("/matches?limit=1&cursor={}", text(&first["next"]))).await.ok();
    assert_eq!(json!([first["matches"], second["matches"][0]["id"]]), json!([[], sound]));
    assert!(server.log().contains(&damaged));
}

async fn a_tournament_takes_a_damaged_games_result_from_the_index(database: Database) {
    let server = Server::start(&database).await;
    let cup = Cup::create(&server, json!({})).await;
    let guests = [server.guest("Ana").await, server.guest("Bo").await];
    for guest in &guests {
        server.post(&cup.path("/entrants"), json!({})).by(guest).await.ok();
    }
    let room = text(&cup.start(&server).await["games"][0]["id"]);
    let mut socket = server.join(&room, &guests[0]).await;
    // The room is in memory, so its game goes on.
    overwrite_event(&database, &room, 0, "").await;
    let result = socket.ask(json!({"type": "resign"})).await["result"].clone();
    let recorded = cup.when(&server, |cup| !cup["games"][0]["result"].is_null()).await;
    assert_eq!(recorded["games"][0]["result"], result);
}

async fn the_agents_ladder_goes_past_a_whole_batch_of_damaged_games(database: Database) {
    let server = Server::start(&database).await;
    let sound = finished_game(&server, &[server.guest("Ana").await, server.guest("Bo").await]).await;
    let without_log = (1..=500).map(|number| uuid::Uuid::from_u128(number).to_string());
    let rows = Vec::from_iter(without_log.chain([sound]).map(|room| format!("({})", database.id(&room))));
    database.execute(&format!("INSERT INTO agent_games VALUES {}", rows.join(", "))).await;
    let waiting = async || numbers(&database, "SELECT count(*) FROM agent_games").await;
    eventually("the ladder", async || (waiting().await == [500]).then_some(())).await;
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn an_outage_is_not_taken_for_damage() {
    let database = Database::postgres().await;
    let server = Server::start(&database).await;
    let guests = [server.guest("Ana").await, server.guest("Bo").await];
    let id = finished_game(&server, &guests).await;
    let mut locker = PgConnection::connect(&database.url).await.unwrap();
    sqlx::raw_sql("BEGIN; LOCK TABLE events").execute(&mut locker).await.unwrap();
    let (export, repair) = tokio::join!(server.get("/matches/export"), server.command(&["check", "--repair"]));
    export.assert_refused(503, "unavailable", "not answering");
    assert_eq!((repair.status.code(), repair.stdout.len()), (Some(1), 0), "{repair:?}");
    locker.close().await.unwrap();
    assert_eq!(server.metric("damaged_reads_total").await, 0.0);
    assert_eq!(ids(&lines(&server.get("/matches/export").await.text)), [id]);
}
