//! `--domain`. Every server here is given an ACME directory on loopback, so none can reach a real authority.

mod bench;
mod certificates;
mod pebble;
mod ports;
mod sockets;
mod visitor;

use std::net::SocketAddr;

use self::{pebble::Pebble, visitor::Visitor};
use crate::support::{Database, Server, eventually};

/// A server that has its first certificate, and that a test's requests reach by TLS.
async fn certified(database: &Database, flags: &[&str], validity_s: u32) -> (Pebble, Server, Visitor) {
    let mut pebble = Pebble::new(database);
    let mut server = pebble.server(flags).await;
    logged(&server, "the ACME directory can't be reached").await;
    server.kill().await;
    let visitor = Visitor::trusting(pebble.start(server.address, validity_s).await);
    server.restart().await;
    visitor.carry_requests_to(&mut server).await;
    logged(&server, "is good until").await;
    (pebble, server, visitor)
}

/// Waits for a line with these words, and gives the last such.
async fn logged(server: &Server, words: &str) -> String {
    eventually(words, async || server.log().lines().rfind(|line| line.contains(words)).map(str::to_owned)).await
}

/// Where the log says that a port is.
async fn port(server: &Server, words: &str) -> SocketAddr {
    logged(server, words).await.split(' ').next_back().unwrap().parse().unwrap()
}

async fn get(server: &Server, address: SocketAddr, target: &str) -> reqwest::Response {
    server.client().get(format!("http://{address}{target}")).header("host", "elsewhere.test").send().await.unwrap()
}

/// From the port that `--metrics-listen` has opened.
async fn metric(server: &Server, name: &str) -> f64 {
    let text = get(server, port(server, "metrics are served at").await, "/metrics").await.text().await.unwrap();
    let prefix = format!("melonpit_{name} ");
    text.lines().find_map(|line| line.strip_prefix(&prefix)).unwrap().parse().unwrap()
}
