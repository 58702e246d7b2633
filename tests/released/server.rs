//! `melonpit::server`.

use std::{error::Error, ffi::OsString, net::SocketAddr};

use melonpit::{
    client::Client,
    server::{Config, Server, StartError},
};

use crate::support::{Auto, flags_in, sendable, start_server};

implements!(Config => Auto + Clone);
implements!(StartError => Auto + Error);
implements!(Server => Send + Sync + Unpin + 'static);

const _: fn([&'static str; 2]) -> Result<Config, StartError> = Config::from_flags;
const _: fn(Vec<String>) -> Result<Config, StartError> = Config::from_flags;
const _: fn(std::env::ArgsOs) -> Result<Config, StartError> = Config::from_flags;
const _: fn(&'static [OsString]) -> Result<Config, StartError> = Config::from_flags;
const _: fn(&Server) -> SocketAddr = Server::address;

#[tokio::test]
async fn a_server_starts_stops_and_starts_again_with_its_players() {
    let folder = tempfile::tempdir().unwrap();
    let config: Config = Config::from_flags(flags_in(folder.path())).unwrap();
    let started: Result<Server, StartError> = Server::start(config.clone()).await;
    let server = started.unwrap();
    assert!(server.address().ip().is_loopback());
    let session = Client::new(&server.address().to_string()).unwrap().create_guest(Some("Ana")).await.unwrap();
    let () = sendable(Server::stop(server)).await;

    let server = Server::start(config).await.unwrap();
    let client = Client::new(&server.address().to_string()).unwrap().with_token(&session.token);
    assert_eq!(client.me().await.unwrap(), session.player);
    server.stop().await;
}

#[tokio::test]
async fn a_start_error_names_its_cause() {
    let refusal: StartError = Config::from_flags(["--no-such-flag"]).err().unwrap();
    assert!(refusal.to_string().contains("--no-such-flag"), "{refusal}");

    let folder = tempfile::tempdir().unwrap();
    let server = start_server(folder.path()).await;
    let mut flags = flags_in(folder.path());
    flags[0] = format!("--listen={}", server.address());
    let refusal = Server::start(Config::from_flags(flags).unwrap()).await.err().unwrap();
    assert!(refusal.to_string().contains(&server.address().to_string()), "{refusal}");
    server.stop().await;
}
