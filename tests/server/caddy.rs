//! The Caddyfile in a real Caddy.

use std::process::Stdio;

use tokio::{net::TcpStream, process::Command};

use crate::{
    nginx::{certify, changed, check_requests_through, free_address},
    support::{Database, Server, eventually},
    terminal::{Terminal, play},
};

/// Caddy then calls no certificate authority, and listens on nothing but the site's address.
const OFFLINE: &str = "{\n admin off\n auto_https off\n ocsp_stapling off\n}\n";

#[tokio::test]
#[ignore = "needs Caddy and openssl"]
async fn a_game_is_played_through_caddy() {
    let server = Server::start_with(&Database::sqlite(), &["--trusted-proxies", "127.0.0.0/8"]).await;
    let (folder, address) = (server.database.path(""), free_address(&server).await);
    certify(&folder, address).await;
    let (site, certificate) = (format!("https://{address}"), folder.join("fullchain.pem"));
    let changes = [
        ("games.example.org {", format!("{site} {{\n bind {}\n tls fullchain.pem privkey.pem", address.ip())),
        ("127.0.0.1:8080", server.address.to_string()),
    ];
    let example = changed(include_str!("../../examples/Caddyfile"), &changes);
    std::fs::write(folder.join("Caddyfile"), format!("{OFFLINE}{example}")).unwrap();
    let mut caddy = Command::new("caddy");
    caddy.arg("run").current_dir(&folder).env("XDG_DATA_HOME", &folder).env("XDG_CONFIG_HOME", &folder);
    let _caddy = caddy.stderr(Stdio::null()).kill_on_drop(true).spawn().expect("caddy must be on PATH");
    eventually("Caddy", async || TcpStream::connect(address).await.ok()).await;

    let terminal = |arguments: &[&str]| Terminal::run(play(&server, arguments).env("SSL_CERT_FILE", &certificate));
    let mut ana = terminal(&["kalah", "--name", "Ana", "--server", &site]);
    let mut bo = terminal(&[&ana.expect("Link: ").await, "--name", "Bo"]);
    tokio::join!(ana.play_out(), bo.play_out());
    assert_eq!(server.metric("games_finished_total").await, 1.0);
    check_requests_through(address, &site, &certificate).await;
}
