//! Commands that arrive together.

use futures_util::future::join_all;
use rand::{RngExt, seq::SliceRandom};
use serde_json::{Value, json};
use tokio::net::TcpSocket;
use tokio_tungstenite::{MaybeTlsStream, client_async};

use super::{seeded, short_or_long};
use crate::{
    support::{Database, Server, Socket, eventually, pause},
    table::{running_clock, stored_result, time_left},
};

on_both_databases!(a_join_races_a_cancel, endings_race_each_other, spectators_see_each_state_once_and_in_order);

async fn a_join_races_a_cancel(database: Database) {
    let server = Server::start(&database).await;
    let (ana, bo) = (server.guest("Ana").await, server.guest("Bo").await);
    for round in 0..short_or_long(10, 100) {
        let id = server.open_room(&ana, json!({"game": "kalah"})).await;
        let (mut maker, mut joiner) = (server.join(&id, &ana).await, server.connect(&id).await);
        let mut frames =
            [(&mut maker, json!({"type": "abort"})), (&mut joiner, json!({"type": "join", "token": bo.token}))];
        frames.rotate_left(round % 2);
        join_all(frames.map(|(socket, frame)| socket.send(frame))).await;
        let answer = joiner.next().await;
        let end = maker.until(|state| state["status"] == "finished").await;
        assert_eq!(end["result"]["reason"], "aborted");
        match answer["type"].as_str() {
            Some("joined") => {
                assert_eq!(joiner.until(|state| state["status"] == "finished").await["players"][1]["id"], bo.id)
            }
            _ => assert_eq!(json!([answer["code"], end["players"][1]]), json!(["not_playing", null])),
        }
    }
}

async fn endings_race_each_other(database: Database) {
    let server = Server::start(&database).await;
    let race = async |round: usize| {
        let (mut rng, mut table) = (seeded(round as u64), running_clock(&server, 2).await);
        table.sockets[1].send(json!({"type": "offer", "kind": "draw"})).await;
        let other_tab = server.join(&table.id, &table.guests[0]).await;
        let flag_in = time_left(&other_tab.state, 0);
        let mv = other_tab.move_frame("2");
        let [first, second] = table.sockets;
        let mut racers =
            [(first, json!({"type": "accept", "kind": "draw"})), (other_tab, mv), (second, json!({"type": "resign"}))];
        racers.shuffle(&mut rng);
        pause((flag_in + rng.random_range(-100..400)).max(0) as u64).await;
        join_all(racers.iter_mut().map(|(socket, frame)| socket.send(frame.clone()))).await;

        let result = stored_result(&server, &table.id).await;
        for (socket, _) in &mut racers {
            socket.send(json!({"type": "ping"})).await;
            socket.until(|frame| frame["type"] == "pong").await;
            if socket.state["result"].is_null() {
                socket.until(|state| state["result"].is_object()).await;
            }
            let mut told = socket.frames.iter().filter(|state| state["result"].is_object());
            assert!(told.all(|state| state["result"] == result && state["seq"] == socket.state["seq"]));
        }
        assert_eq!(server.get("/matches").by(&table.guests[0]).await.ok()["matches"].as_array().unwrap().len(), 1);
    };
    for wave in 0..short_or_long(1, 10) {
        join_all((0..16).map(|round| race(16 * wave + round))).await;
    }
}

async fn spectators_see_each_state_once_and_in_order(database: Database) {
    let server = Server::start(&database).await;
    let mut table = server.table(json!({"game": "sungka", "rules": {"rounds": 2}})).await;
    let id = table.id.clone();
    let watch = async |index: u64| {
        pause(index * 3).await;
        let mut socket: Socket = server.watch(&id).await;
        while socket.state["result"].is_null() {
            let seq = socket.state["seq"].as_u64().unwrap();
            assert_eq!(socket.next_state().await["seq"], seq + 1);
        }
        socket.state
    };
    let (_, last_states): (Value, _) =
        tokio::join!(table.play_out(), join_all((0..short_or_long(60, 200) as u64).map(watch)));
    assert!(last_states.iter().all(|state| state == table.state()));
}

#[tokio::test]
async fn a_spectator_who_reads_late_misses_nothing() {
    let server = Server::start_with(&Database::sqlite(), &["--no-rate-limits", "--heartbeat", "1h"]).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    // With so small a window, the kernels hold about 250 KB, and the rest of 600 states waits in the server.
    let tcp = TcpSocket::new_v4().unwrap();
    tcp.set_recv_buffer_size(4096).unwrap();
    let tcp = MaybeTlsStream::Plain(tcp.connect(server.address).await.unwrap());
    let (stream, _) = client_async(server.socket_url(&table.id).replacen("http", "ws", 1), tcp).await.unwrap();
    let mut late = Socket { stream, state: Value::Null, frames: Vec::new(), close_code: None };
    late.ask(json!({"type": "watch"})).await;
    for _ in 0..200 {
        table.play(0, "2").await;
        table.act(0, json!({"type": "offer", "kind": "takeback"})).await;
        table.act(1, json!({"type": "accept", "kind": "takeback"})).await;
    }
    for seq in 1..=601 {
        assert_eq!(late.next_state().await["seq"], seq);
    }
    assert_eq!(late.ask(json!({"type": "ping"})).await["type"], "pong");
}

#[tokio::test]
async fn a_spectator_who_never_reads_is_dropped() {
    let server = Server::start_with(&Database::sqlite(), &["--no-rate-limits", "--heartbeat", "1h"]).await;
    let mut table =
        server.table(json!({"game": "sungka", "rules": {"opening": "alternate", "pits": 9, "seeds": 9}})).await;
    let _deaf = server.watch(&table.id).await;
    table.sockets[0].until(|presence| presence["spectators"] == 1).await;
    // Takebacks make a game as long as it takes to fill the kernel's buffers, and then the socket's queue.
    let is_dropped = async || {
        for _ in 0..100 {
            table.play(0, "2").await;
            table.act(0, json!({"type": "offer", "kind": "takeback"})).await;
            table.act(1, json!({"type": "accept", "kind": "takeback"})).await;
        }
        table.sockets[1]
            .frames
            .iter()
            .rfind(|frame| frame["type"] == "presence")
            .filter(|last| last["spectators"] == 0)
            .map(drop)
    };
    eventually("the spectator to be dropped", is_dropped).await;
}
