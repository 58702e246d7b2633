//! A process's resident size is too coarse a measure, so these run the server in the tests' own process, where its live
//! allocations can be counted and capped. That needs a test program to itself.

mod rooms;
mod workbooks;

use std::alloc::System;

use cap::Cap;
use melonpit::server::{Config, Server};
use tempfile::TempDir;
use tokio::sync::Mutex;

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// There is one heap, so the tests take turns.
static ALONE: Mutex<()> = Mutex::const_new(());

async fn start_server() -> (Server, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let database = format!("sqlite://{}", folder.path().join("melonpit.db").display());
    let flags = ["--listen", "127.0.0.1:0", "--database", &database, "--no-rate-limits"];
    (Server::start(Config::from_flags(flags).unwrap()).await.unwrap(), folder)
}

fn http() -> reqwest::Client {
    #[allow(deprecated, reason = "the tests use no TLS, but reqwest needs a provider")]
    rustls::crypto::ring::default_provider().install_default().ok();
    reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap()
}
