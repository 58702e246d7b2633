//! Outages, and a system clock that steps.

use std::time::Instant;

use jiff::Timestamp;
use serde_json::{Value, json};
use uuid::Uuid;

use super::services::{FakeClock, Postgres};
use crate::{
    support::{Database, Server, Table, eventually, pause},
    table::{running_clock, stored_result, time_left},
    tournaments::{Cup, is_finished},
};

const HOUR_S: i64 = 3600;
const DAY_S: i64 = 24 * HOUR_S;
const DAY_MS: i64 = 1000 * DAY_S;

on_both_databases!(
    after_a_crash_a_clock_stands_until_its_seat_is_back,
    a_database_whose_heartbeat_is_in_the_future_heals,
    a_correspondence_game_with_no_first_move_is_aborted,
    a_stored_games_first_move_is_timed_from_the_upgrade,
);

async fn state_of(server: &Server, room: &str) -> Value {
    server.get(&format!("/rooms/{room}")).await.ok()
}

fn clock(state: &Value) -> i64 {
    state["clocks_ms"][0].as_i64().unwrap()
}

async fn after_a_crash_a_clock_stands_until_its_seat_is_back(database: Database) {
    let mut server = Server::start(&database).await;
    let Table { id, guests, .. } = running_clock(&server, 600).await;
    server.kill().await;
    // Until Postgres has noticed too. It is still too short to be an outage by its length.
    pause(200).await;
    server.restart().await;

    let opponent = server.join(&id, &guests[1]).await;
    let hold = opponent.state["allowance_ms"][0].as_i64().unwrap();
    assert!((1000..=15_000).contains(&hold), "{}", opponent.state);
    pause(1000).await;
    let back = server.join(&id, &guests[0]).await;
    assert!(clock(&opponent.state) - clock(&back.state) < 1000, "{} then {}", opponent.state, back.state);
    assert_eq!(back.state["allowance_ms"], json!([0, null]));
    pause(500).await;
    assert!(clock(&state_of(&server, &id).await) <= clock(&back.state) - 500);
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn each_node_ends_the_hold_on_its_own_seat() {
    let postgres = Postgres::start().await;
    let nodes = [Server::start(&postgres.database).await, Server::start(&postgres.database).await];
    let mut table = running_clock(&nodes[0], 600).await;
    table.sockets[1] = nodes[1].join(&table.id, &table.guests[1]).await;
    postgres.crash().await;
    for socket in &mut table.sockets {
        socket.until(|presence| presence["outage_ms"].as_u64() > Some(1000)).await;
    }
    postgres.come_back().await;
    // The first node to come back holds the other's seat, which would otherwise last for 15 s with no further state.
    let runs = |seat: usize| move |state: &Value| state["allowance_ms"][seat].as_u64().is_some_and(|hold| hold < 2000);
    table.sockets[0].until(runs(0)).await;
    table.sockets[0].send(table.sockets[0].move_frame("6")).await;
    table.sockets[1].until(runs(1)).await;
}

/// A new game's flag falls, and its dates are this far from the true time.
async fn assert_time_passes(server: &Server, ahead_s: i64) {
    let began = Timestamp::now();
    let table = running_clock(server, 1).await;
    assert_eq!(stored_result(server, &table.id).await, json!({"winner": 1, "reason": "timeout"}));
    let stored = server.get(&format!("/matches/{}", table.id)).await.ok();
    for field in ["created_at", "finished_at"] {
        let date = stored[field].as_str().unwrap().parse::<Timestamp>().unwrap().as_second() - ahead_s;
        assert!((began.as_second() - 2..=Timestamp::now().as_second() + 2).contains(&date), "{stored}");
    }
    let minute = |minutes: i64| Timestamp::from_second(began.as_second() + ahead_s + 60 * minutes).unwrap();
    let found =
        server.get(&format!("/matches?since={}&until={}", minute(-1), minute(2))).by(&table.guests[0]).await.ok();
    assert_eq!(
        [&found["matches"][0]["id"], &found["matches"][0]["finished_at"]],
        [&stored["id"], &stored["finished_at"]]
    );
}

async fn assert_no_shows_forfeit(server: &Server) {
    let cup = Cup::create(server, json!({"show_up_s": 1})).await;
    for name in ["Ana", "Bo"] {
        server.post(&cup.path("/entrants"), json!({})).by(&server.guest(name).await).await.ok();
    }
    cup.start(server).await;
    cup.when(server, is_finished).await;
}

/// `system` is the clock that the server takes its time from.
async fn survive_steps(mut server: Server, system: &FakeClock) {
    let began = Instant::now();
    let mut table = running_clock(&server, 600).await;
    let start = time_left(table.state(), 0);
    let mut left = start;
    // Each step is to this many seconds ahead, while the server runs or while it is down.
    let steps =
        [(DAY_S, true), (0, true), (0, false), (-HOUR_S, true), (-2 * HOUR_S, false), (3 * DAY_S, false), (0, false)];
    let mut ahead_before = 0;
    for (ahead_s, is_running) in steps {
        server.take_log();
        if !is_running {
            server.kill().await;
        }
        system.set(ahead_s);
        if !is_running {
            server.restart().await;
            table.rejoin(&server).await;
        }
        let line = match (ahead_s - ahead_before, is_running) {
            (0, _) => "",
            (1.., false) => "no clock is charged",
            _ => "the system clock has stepped",
        };
        eventually(line, async || server.log().contains(line).then_some(())).await;
        ahead_before = ahead_s;

        assert_time_passes(&server, ahead_s).await;
        let state = state_of(&server, &table.id).await;
        let (charged, up) = (start - time_left(&state, 0), began.elapsed().as_millis() as i64);
        assert!(charged <= up + 1000, "{ahead_s} s ahead: charged {charged} ms in {up} ms");
        assert!(time_left(&state, 0) < left, "{ahead_s} s ahead: the clock stands at {left}");
        left = time_left(&state, 0);
    }
    assert_no_shows_forfeit(&server).await;
}

#[tokio::test]
#[ignore = "needs libfaketime"]
async fn the_clock_of_a_server_on_sqlite_steps_both_ways() {
    let system = FakeClock::at(0);
    survive_steps(Server::start_in(&Database::sqlite(), &[], &system.variables()).await, &system).await;
}

#[tokio::test]
#[ignore = "needs Postgres and libfaketime"]
async fn the_clock_of_postgres_steps_both_ways() {
    let system = FakeClock::at(0);
    let postgres = Postgres::start_in(&system.variables()).await;
    survive_steps(Server::start(&postgres.database).await, &system).await;
}

#[tokio::test]
#[ignore = "needs Postgres and libfaketime"]
async fn two_nodes_agree_on_the_time_through_a_step() {
    let system = FakeClock::at(0);
    let postgres = Postgres::start_in(&system.variables()).await;
    let nodes = [Server::start(&postgres.database).await, Server::start(&postgres.database).await];
    let began = Instant::now();
    let mut table = running_clock(&nodes[0], 600).await;
    table.sockets[1] = nodes[1].join(&table.id, &table.guests[1]).await;
    for ahead_s in [-DAY_S, HOUR_S] {
        system.set(ahead_s);
        let is_logged = || nodes.iter().any(|node| node.take_log().contains("the system clock has stepped"));
        eventually("the step", async || is_logged().then_some(())).await;
        for node in &nodes {
            // A node learns of the step at its next heartbeat.
            pause(1000).await;
            assert_time_passes(node, ahead_s).await;
            let charged = 600_000 - clock(&state_of(node, &table.id).await);
            assert!((1..=began.elapsed().as_millis() as i64 + 1000).contains(&charged), "{charged}");
        }
    }
}

/// Adds a game of Kalah to a database of format 1, with all its events at one time.
async fn store_game(database: &Database, at: i64, clock: Value, moves: &[Value]) -> String {
    let (id, players) = (Uuid::new_v4().to_string(), [Uuid::new_v4(), Uuid::new_v4()].map(String::from));
    let open = json!({"open": {"version": 1, "setup": {"game": "kalah"}, "players": players, "clock": clock}});
    let [room, first, second] = [&id, &players[0], &players[1]].map(|id| database.id(id));
    for (seq, event) in [open].iter().chain(moves).enumerate() {
        database.execute(&format!("INSERT INTO events VALUES ({room}, {seq}, {at}, '{event}')")).await;
    }
    let wake_at = at + 30 * DAY_MS;
    database.execute(&format!("INSERT INTO rooms VALUES ({room}, true, {first}, {second}, {wake_at})")).await;
    id
}

/// As the release left it, after an hour with its clock a day ahead.
async fn a_database_whose_heartbeat_is_in_the_future_heals(database: Database) {
    let now = Timestamp::now().as_millisecond();
    database.load_format(1).await;
    database.execute(&format!("INSERT INTO outages VALUES ({}, {})", now - 4_000_000, now + DAY_MS - 3_600_000)).await;
    database.execute(&format!("UPDATE heartbeat SET at = {}", now + DAY_MS)).await;
    let moves = [json!({"move": [0, "1", [0, 0]]}), json!({"move": [1, "1", [0, 0]]})];
    let frozen = store_game(&database, now - 5000, json!({"initial_s": 600}), &moves).await;

    let server = Server::start(&database).await;
    assert!(server.log().contains("the system clock has stepped"));
    assert_eq!(clock(&state_of(&server, &frozen).await), 600_000);
    assert_time_passes(&server, 0).await;
    assert_no_shows_forfeit(&server).await;
}

async fn a_correspondence_game_with_no_first_move_is_aborted(database: Database) {
    let mut server = Server::start(&database).await;
    let room = json!({"game": "kalah", "clock": {"days_per_move": 1}});
    let (unplayed, mut half_begun) = (server.table(room.clone()).await, server.table(room).await);
    let state = half_begun.play(0, "1").await;
    assert!((DAY_MS - 60_000..=DAY_MS).contains(&state["first_move_ms"].as_i64().unwrap()), "{state}");
    assert_eq!(json!([state["clocks_ms"], state["allowance_ms"]]), json!([[DAY_MS, DAY_MS], [null, null]]));

    server.kill().await;
    database
        .execute(&format!("UPDATE events SET at = at - {DAY_MS}; UPDATE rooms SET wake_at = wake_at - {DAY_MS}"))
        .await;
    server.restart().await;
    for table in [unplayed, half_begun] {
        assert_eq!(stored_result(&server, &table.id).await, json!({"winner": null, "reason": "aborted"}));
    }
}

async fn a_stored_games_first_move_is_timed_from_the_upgrade(database: Database) {
    let now = Timestamp::now().as_millisecond();
    database.load_format(1).await;
    database.execute(&format!("UPDATE heartbeat SET at = {}", now - 2 * DAY_MS)).await;
    let id = store_game(&database, now - 20 * DAY_MS, json!({"days_per_move": 1}), &[]).await;
    let server = Server::start(&database).await;
    let state = state_of(&server, &id).await;
    assert!((DAY_MS - 60_000..=DAY_MS).contains(&state["first_move_ms"].as_i64().unwrap()), "{state}");

    // Its last event doesn't say who is to move, as later ones do.
    let listed = server.get("/rooms").await.ok();
    assert_eq!(
        listed["rooms"].as_array().unwrap().iter().find(|room| room["id"] == id).unwrap()["to_move"],
        json!([0])
    );
}
