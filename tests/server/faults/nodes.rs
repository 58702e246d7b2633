//! Several nodes on one Postgres.

use futures_util::future::join_all;
use rand::RngExt;
use rustix::process::Signal;
use serde_json::json;

use super::{
    crowd::Crowd,
    seeded,
    services::{FakeClock, Nats, Postgres},
    short_or_long,
};
use crate::{
    players::text,
    support::{Database, Server, Table, eventually, melonpit, pause},
    table::{running_clock, stored_result},
};

/// They start together, so their migrations race.
async fn start_nodes(database: &Database, count: usize, flags: &[&str]) -> Vec<Server> {
    join_all((0..count).map(|_| Server::start_with(database, flags))).await
}

async fn await_the_bus(nodes: &[Server]) {
    for node in nodes {
        eventually("NATS", async || (node.metric("bus_connected").await == 1.0).then_some(())).await;
    }
}

/// Moves seat 1 to another node.
async fn split(mut table: Table, other: &Server) -> Table {
    table.sockets[1] = other.join(&table.id, &table.guests[1]).await;
    table
}

#[tokio::test]
#[ignore = "needs Postgres and NATS"]
async fn three_nodes_keep_one_history_through_any_fault() {
    let (postgres, mut nats, mut rng) = (Postgres::start().await, Nats::start().await, seeded(2000));
    let mut nodes = start_nodes(&postgres.database, 3, &["--no-rate-limits", "--nats", &nats.url()]).await;
    let crowd = Crowd::start(&Vec::from_iter(&nodes), short_or_long(4, 12)).await;
    for fault in (0..5).cycle().take(short_or_long(5, 50)) {
        pause(rng.random_range(0..500)).await;
        let node = &mut nodes[rng.random_range(0..3)];
        match fault {
            0 => {
                node.kill().await;
                crowd.plays_on().await;
                node.restart().await;
            }
            1 => {
                node.signal(Signal::STOP);
                pause(1000).await;
                crowd.plays_on().await;
                node.signal(Signal::CONT);
            }
            2 => {
                nats.crash().await;
                crowd.plays_on().await;
                nats.come_back().await;
                await_the_bus(&nodes).await;
            }
            3 => {
                postgres.crash().await;
                crowd.hears_unavailable().await;
                postgres.come_back().await;
            }
            _ => {
                for node in &mut nodes {
                    assert!(node.terminate().await.success());
                    node.restart().await;
                }
            }
        }
        crowd.plays_on().await;
    }
    crowd.assert_nothing_was_lost(&nodes[0]).await;
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn two_nodes_with_no_bus_stay_correct() {
    let nodes = start_nodes(&Database::postgres().await, 2, &["--claim-after", "3s", "--no-rate-limits"]).await;
    let crowd = Crowd::start(&Vec::from_iter(&nodes), 3).await;

    // Neither node can hear that the other has a player, yet the claim is refused.
    let mut table = split(running_clock(&nodes[0], 600).await, &nodes[1]).await;
    pause(3500).await;
    table.sockets[0].assert_refuses(json!({"type": "claim"}), "forbidden", "more to come back").await;
    // A node that is behind must not refuse a good move.
    let turn = table.sockets[0].ask(table.sockets[0].move_frame("6")).await["turn"].clone();
    table.sockets[1].send(json!({"type": "move", "turn": turn, "move": "6"})).await;
    assert_eq!(table.sockets[1].next_state().await["turn"], 3);
    assert_eq!(table.sockets[1].next_state().await["turn"], 4);
    crowd.assert_nothing_was_lost(&nodes[1]).await;
}

#[tokio::test]
#[ignore = "needs Postgres and NATS"]
async fn presence_and_flags_cross_nodes() {
    let nats = Nats::start().await;
    let mut nodes = start_nodes(&Database::postgres().await, 3, &["--nats", &nats.url()]).await;
    await_the_bus(&nodes).await;
    let mut table = split(nodes[0].table(json!({"game": "kalah"})).await, &nodes[1]).await;
    let mut spectator = nodes[2].watch(&table.id).await;
    let is_everyone =
        |presence: &serde_json::Value| presence["connected"] == json!([true, true]) && presence["spectators"] == 1;
    spectator.until(is_everyone).await;
    table.sockets[0].until(is_everyone).await;
    assert_eq!(table.play(0, "1").await, spectator.next_state().await);

    let mut timed = split(running_clock(&nodes[0], 2).await, &nodes[2]).await;
    nodes[1].kill().await;
    spectator.until(|presence| presence["connected"] == json!([true, false])).await;
    let result = stored_result(&nodes[0], &timed.id).await;
    for socket in &mut timed.sockets {
        if socket.state["result"].is_null() {
            socket.until(|state| state["result"].is_object()).await;
        }
        assert_eq!(socket.state["result"], result);
    }
    let flags = nodes[0].metric("games_finished_total").await + nodes[2].metric("games_finished_total").await;
    assert!(flags <= 1.0 && result["reason"] == "timeout");
}

#[tokio::test]
#[ignore = "needs Postgres and NATS"]
async fn chat_challenges_bots_and_lag_cross_nodes() {
    let nats = Nats::start().await;
    let nodes = start_nodes(&Database::postgres().await, 2, &["--nats", &nats.url()]).await;
    await_the_bus(&nodes).await;
    let (here, there) = (&nodes[0], &nodes[1]);

    let ana = here.guest("Ana").await;
    let id = here.open_room(&ana, json!({"game": "kalah", "bot": 1})).await;
    let (mut player, mut spectator) = (there.join(&id, &ana).await, here.watch(&id).await);
    while player.state["result"].is_null() {
        if let Some(mv) = player.state["legal"][0][0].as_str() {
            player.send(player.move_frame(mv)).await;
        }
        assert_eq!(player.next_state().await, spectator.next_state().await);
    }
    assert_eq!(
        here.metric("moves_total").await + there.metric("moves_total").await,
        player.state["ply"].as_f64().unwrap()
    );

    let bo = here.guest("Bo").await;
    let mut events = there.listen(&bo, None).await;
    let wish = json!({"to": bo.id, "game": "watermelon", "seat": 0, "clock": {"initial_s": 600}});
    here.post("/challenges", wish).by(&ana).await.ok();
    let accept = format!("/challenges/{}/accept", text(&events.hear("challenge").await["challenge"]["id"]));
    let id = text(&there.post(&accept, json!({})).by(&bo).await.ok()["room"]);
    let sockets = [here.join(&id, &ana).await, there.join(&id, &bo).await];
    let mut table = Table { id, guests: [ana, bo], sockets };

    // The ping that follows a join is answered only when its socket is read.
    pause(1500).await;
    here.post(&format!("/rooms/{}/chat", table.id), json!({"text": "Hello"})).by(&table.guests[0]).await.ok();
    for socket in &mut table.sockets {
        assert_eq!(socket.hear("chat").await["text"], "Hello");
    }
    table.sockets[1].ask(json!({"type": "ping"})).await;
    pause(3000).await;
    table.play(0, "a").await;
    let log = here.database.dump().await;
    assert!(log.split_once(r#"[0,"a",["#).unwrap().1.split(']').next().unwrap().ends_with(",1000"));
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_stream_hears_the_end_of_a_short_game_on_another_node() {
    let nodes = start_nodes(&Database::postgres().await, 2, &[]).await;
    let (here, there) = (&nodes[0], &nodes[1]);
    let (ana, bo) = (here.guest("Ana").await, here.guest("Bo").await);
    let mut events = here.listen(&bo, None).await;
    // Until its node has looked once, and found no game.
    pause(1500).await;
    let challenge = here.post("/challenges", json!({"to": bo.id, "game": "kalah"})).by(&ana).await.ok();
    let accept = format!("/challenges/{}/accept", text(&challenge["id"]));
    let id = text(&here.post(&accept, json!({})).by(&bo).await.ok()["room"]);
    assert_eq!(events.hear("game_started").await["room"], id);
    let end = there.join(&id, &ana).await.ask(json!({"type": "abort"})).await;
    assert_eq!(events.hear("game_ended").await["result"], end["result"]);
}

#[tokio::test]
#[ignore = "needs Postgres and libfaketime"]
async fn a_ban_from_a_machine_whose_clock_is_slow_takes_hold() {
    let server = Server::start(&Database::postgres().await).await;
    let ana = server.guest("Ana").await;
    let ban = ["players", "ban", &ana.id, "--database", &server.database.url];
    let slow = FakeClock::at(-60);
    assert!(melonpit().args(ban).envs(slow.variables()).output().await.unwrap().status.success());
    eventually("the ban", async || (server.get("/me").by(&ana).await.status == 403).then_some(())).await;
}

#[tokio::test]
#[ignore = "needs Postgres and libfaketime"]
async fn a_node_whose_clock_is_wrong_judges_time_like_the_rest() {
    let (database, fast) = (Database::postgres().await, FakeClock::at(40));
    let (right, ahead) = (Server::start(&database).await, Server::start_in(&database, &[], &fast.variables()).await);
    let date = async |node: &Server| {
        node.request("GET", "/healthz").await.headers["date"].to_str().unwrap()[17..24].to_owned()
    };
    assert_ne!(date(&right).await, date(&ahead).await);

    let mut table = split(running_clock(&right, 30).await, &ahead).await;
    table.play(0, "6").await;
    let state = table.play(1, "6").await;
    assert!(state["result"].is_null() && state["clocks_ms"][1].as_u64() > Some(15_000), "{state}");
    assert!(!ahead.log().contains("outage_ms=4"));

    fast.set(-3600);
    let logged = || ahead.log().matches("this machine's clock is off, or has stepped").count();
    eventually("the step", async || (logged() == 2).then_some(())).await;
    // Until the turn's free time is over, a running clock looks like a stopped one.
    pause(2000).await;
    let state = table.play(0, "5").await;
    assert!(state["clocks_ms"][0].as_u64().is_some_and(|left| (10_000..30_000).contains(&left)), "{state}");
}
