//! More connections arrive than the open-file limit has room for.

use std::net::SocketAddr;

use rustix::process::{Pid, Resource, Rlimit, prlimit};
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::timeout,
};

use crate::support::{Database, PATIENCE, Server, Socket, eventually};

on_both_databases!(connected_players_play_on_at_the_limit);

const LIMIT: u64 = 100;

/// Everything that is answered before the connection closes.
async fn answer_to(address: SocketAddr, request: &str) -> Option<String> {
    let mut stream = TcpStream::connect(address).await.unwrap();
    stream.write_all(request.as_bytes()).await.ok()?;
    let mut answer = String::new();
    timeout(PATIENCE, stream.read_to_string(&mut answer)).await.expect("the connection was left waiting").ok()?;
    Some(answer).filter(|answer| !answer.is_empty())
}

async fn connected_players_play_on_at_the_limit(database: Database) {
    let server = Server::start_with(&database, &["--no-rate-limits", "--kgp-listen", "127.0.0.1:0"]).await;
    let agents_port = server.get("/agents").await.ok()["freeplay"]["tcp_port"].as_u64().unwrap() as u16;
    let agents_address = SocketAddr::from(([127, 0, 0, 1], agents_port));
    let mut table = server.table(json!({"game": "kalah"})).await;
    let limit = Rlimit { current: Some(LIMIT), maximum: Some(LIMIT) };
    prlimit(Pid::from_raw(server.pid() as i32), Resource::Nofile, limit).unwrap();

    let mut spectators = Vec::new();
    for _ in 0..10 {
        spectators.push(server.watch(&table.id).await);
    }
    let mut crowd = Vec::new();
    for address in [agents_address, server.address].into_iter().cycle().take(2 * LIMIT as usize) {
        crowd.push(TcpStream::connect(address).await.unwrap());
    }
    let open_files = || std::fs::read_dir(format!("/proc/{}/fd", server.pid())).unwrap().count() as u64;
    let is_full = || server.log().contains("refusing connections") || open_files() >= LIMIT;
    eventually("the limit", async || is_full().then_some(())).await;
    if database.is_postgres() {
        let others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
        database.execute(&format!("SELECT pg_terminate_backend(pid, 10000) {others}")).await;
    }
    for _ in 0..5 {
        table.play_any().await;
    }
    // This takes a read, and so on Postgres another new connection.
    spectators[0].send(json!({"type": "join", "token": "unknown"})).await;
    assert_eq!(spectators[0].until(|frame| frame["type"] == "error").await["code"], "unauthorized");
    assert!(open_files() <= LIMIT - 10, "{} files are open", open_files());

    let request = "GET /api/v1/games HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\r\n";
    let refusal = eventually("a refusal", async || answer_to(server.address, request).await).await;
    assert!(refusal.starts_with("HTTP/1.1 503") && refusal.contains("too many connections"), "{refusal}");
    let refusal = eventually("an agent's refusal", async || answer_to(agents_address, "").await).await;
    assert!(refusal.starts_with("error") && refusal.contains("too many connections"), "{refusal}");

    drop(crowd);
    eventually("room for a socket", async || Socket::try_open(&server.socket_url(&table.id)).await).await;
    table.play_out().await;
    let log = server.log();
    assert!(log.matches("refusing connections").count() == 1 && !log.contains("Too many open files"), "{log}");
}

#[tokio::test]
async fn a_connection_is_not_kept_for_another_request_when_files_are_scarce() {
    let server = Server::start_with(&Database::sqlite(), &["--no-rate-limits"]).await;
    let limit = Rlimit { current: Some(LIMIT), maximum: Some(LIMIT) };
    prlimit(Pid::from_raw(server.pid() as i32), Resource::Nofile, limit).unwrap();
    let mut kept = Vec::new();
    let last_head = loop {
        let mut stream = TcpStream::connect(server.address).await.unwrap();
        stream.write_all(b"HEAD /api/v1/games HTTP/1.1\r\nHost: test\r\n\r\n").await.unwrap();
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            head.push(stream.read_u8().await.unwrap().into());
        }
        if head.contains("connection: close") {
            break head;
        }
        kept.push(stream);
    };
    assert!(last_head.starts_with("HTTP/1.1 200") && kept.len() >= 10, "after {}: {last_head}", kept.len());
}
