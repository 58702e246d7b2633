//! Each way in which NATS can fail is named in the log, and shows in the metric.

use std::{net::SocketAddr, process::Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use tokio::{net::TcpStream, process::Command};

use super::services::free_address;
use crate::support::{Database, Server, eventually, pause};

/// A NATS server with one user, `ana`.
struct Nats {
    address: SocketAddr,
    folder: TempDir,
    process: Option<tokio::process::Child>,
}

impl Nats {
    fn new() -> Nats {
        Nats { address: free_address(), folder: TempDir::new().unwrap(), process: None }
    }

    fn configure(&self, permissions: &str, more: &str) {
        let user = format!("{{user: ana, password: hunter2, permissions: {{{permissions}}}}}");
        let settings = format!("listen: \"{}\"\nauthorization {{users: [{user}]}}\n{more}", self.address);
        std::fs::write(self.folder.path().join("nats.conf"), settings).unwrap();
    }

    async fn start(&mut self, permissions: &str, more: &str) {
        self.configure(permissions, more);
        let mut command = Command::new("nats-server");
        command
            .args(["--config", "nats.conf"])
            .current_dir(self.folder.path())
            .stderr(Stdio::null())
            .kill_on_drop(true);
        self.process = Some(command.spawn().expect("nats-server must be on PATH"));
        eventually("NATS", async || TcpStream::connect(self.address).await.ok()).await;
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.process.as_ref().unwrap().id().unwrap() as i32).unwrap(), signal).unwrap();
    }

    async fn node(&self, password: &str) -> Server {
        let url = format!("nats://ana:{password}@{}", self.address);
        Server::start_with(&Database::postgres().await, &["--nats", &url]).await
    }
}

async fn await_connected(node: &Server, connected: f64) {
    eventually("the metric", async || (node.metric("bus_connected").await == connected).then_some(())).await;
}

async fn assert_says_once(node: &Server, cause: &str) {
    eventually(cause, async || node.log().contains(cause).then_some(())).await;
    // The node tries again several times meanwhile.
    pause(1500).await;
    assert_eq!(node.metric("bus_connected").await, 0.0);
    let log = node.log();
    assert!(log.matches(cause).count() == 1 && !log.contains("hunter"), "{log}");
}

#[tokio::test]
#[ignore = "needs Postgres and NATS"]
async fn a_dead_or_frozen_server_is_named() {
    let mut nats = Nats::new();
    let node = nats.node("hunter2").await;
    assert_says_once(&node, "Connection refused").await;
    assert!(node.log().contains(&nats.address.to_string()));
    nats.start("", "").await;
    await_connected(&node, 1.0).await;
    nats.signal(Signal::STOP);
    assert_says_once(&node, "NATS delivers nothing").await;
    nats.signal(Signal::CONT);
    await_connected(&node, 1.0).await;
}

#[tokio::test]
#[ignore = "needs Postgres and NATS"]
async fn a_wrong_password_is_named() {
    let mut nats = Nats::new();
    nats.start("", "").await;
    let node = nats.node("hunter3").await;
    assert_says_once(&node, "can't connect to NATS").await;
    assert_eq!(node.log().lines().filter(|line| line.contains("authorization violation")).count(), 1);
}

#[tokio::test]
#[ignore = "needs Postgres, NATS and openssl"]
async fn an_unknown_authority_is_named() {
    let mut nats = Nats::new();
    let mut openssl = Command::new("openssl");
    openssl.args("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test".split(' '));
    openssl.args("-keyout key.pem -out cert.pem -addext basicConstraints=CA:FALSE".split(' '));
    assert!(openssl.current_dir(nats.folder.path()).output().await.unwrap().status.success());
    nats.start("", "tls {cert_file: cert.pem, key_file: key.pem}").await;
    assert_says_once(&nats.node("hunter2").await, "UnknownIssuer").await;
}

#[tokio::test]
#[ignore = "needs Postgres and NATS"]
async fn a_denied_subject_is_named_and_works_once_it_is_allowed() {
    let deny = async |action: &str, subject: &str, cause: &str| {
        let mut nats = Nats::new();
        nats.start(&format!("{action}: {{deny: [\"{subject}\"]}}"), "").await;
        let node = nats.node("hunter2").await;
        assert_says_once(&node, &format!("Permissions Violation for {cause} to \"{subject}\"")).await;
        nats.configure("", "");
        nats.signal(Signal::HUP);
        await_connected(&node, 1.0).await;
    };
    tokio::join!(deny("publish", "melonpit.heads", "Publish"), deny("subscribe", "melonpit.chat", "Subscription"));
}
