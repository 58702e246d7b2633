//! What must not stay behind, and what must not get out.

use serde_json::json;

use crate::support::{Database, Guest, Server};

on_both_databases!(no_token_or_secret_choice_shows_to_anyone_else);

/// `tests/memory.rs` checks their memory.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn abandoned_rooms_leave_nothing_behind() {
    use futures_util::{StreamExt, stream};

    use super::short_or_long;
    use crate::support::eventually;

    let server = Server::start_with(&Database::sqlite(), &["--no-rate-limits"]).await;
    let guests = [server.guest("Ana").await, server.guest("Bo").await];
    let usage = async || {
        let files = std::fs::read_dir(format!("/proc/{}/fd", server.pid())).unwrap().count() as f64;
        [server.metric("rooms_in_memory").await, server.metric("sockets").await, server.metric("tasks").await, files]
    };
    let at_rest = usage().await;
    for wave in 0..short_or_long(1, 3) {
        let abandon =
            async |_| drop(server.table_for(guests.clone(), json!({"game": "kalah"})).await.play(0, "1").await);
        stream::iter(0..short_or_long(300, 10_000)).for_each_concurrent(50, abandon).await;
        let at_peak = usage().await;
        // The database's read connections may stay.
        let leeway = [0.0, 0.0, 3.0, 12.0];
        let is_back = |now: &[f64; 4]| (0..4).all(|index| now[index] <= at_rest[index] + leeway[index]);
        let after = eventually("usage to come back down", async || Some(usage().await).filter(is_back)).await;
        println!("wave {wave}: rooms, sockets, tasks and files went {at_rest:?}, {at_peak:?}, {after:?}");
    }
}

async fn no_token_or_secret_choice_shows_to_anyone_else(database: Database) {
    let server = Server::start_with(&database, &["--log", "trace", "--list-all-matches"]).await;
    let guests = [server.guest("Ana").await, server.guest("Bo").await];
    let code = server.post("/me/codes", json!({})).by(&guests[0]).await.ok()["code"].as_str().unwrap().to_owned();

    // Two games that differ only in the secret must look the same to everyone else, even after they end.
    let mut views = Vec::new();
    for secret in ["2", "6"] {
        let mut table = server.table_for(guests.clone(), json!({"game": "sungka", "public": true})).await;
        let (id, mut spectator, mut seen) = (table.id.clone(), server.watch(&table.id).await, Vec::new());
        for command in [table.sockets[0].move_frame(secret), json!({"type": "resign"})] {
            table.act(0, command).await;
            seen.extend([spectator.next_state().await, table.sockets[1].state.clone()].map(|state| state.to_string()));
            for route in
                ["/rooms/ID", "/matches/ID", "/matches/ID/positions", "/matches/ID/positions/1", "/matches/ID/record"]
            {
                seen.push(server.get(&route.replace("ID", &id)).by(&guests[1]).await.text);
            }
            seen.extend([server.get("/rooms").await.text, server.get("/me/rooms").by(&guests[1]).await.text]);
        }
        seen.push(server.get("/matches/export?limit=1").await.text);
        seen.push(
            String::from_utf8(server.command(&["export"]).await.stdout).unwrap().lines().last().unwrap().to_owned(),
        );
        assert!(!server.request("GET", "/metrics").await.text.contains(&id));
        let is_not_a_time = |word: &&str| !word.starts_with("20");
        views.push(seen.join("\n").replace(&id, "ID").split('"').filter(is_not_a_time).collect::<String>());
    }
    assert_eq!(views[0], views[1]);

    let everything =
        [views.concat(), server.log(), server.request("GET", "/metrics").await.text, database.dump().await].concat();
    assert!(everything.contains("Ana") && !server.log().contains("\"move\""));
    for secret in [&guests[0].token, &guests[1].token, &code, &code.replace('-', "")] {
        assert!(!everything.contains(secret));
    }
    let impostor = Guest { token: guests[0].id.clone(), ..guests[0].clone() };
    server.get("/me").by(&impostor).await.assert_refused(401, "unauthorized", "token");
}
