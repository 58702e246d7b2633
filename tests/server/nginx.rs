//! The examples in a real nginx: TLS, a base path, a proxy that closes idle connections, a crowd, and two nodes.

use std::{net::SocketAddr, path::Path, process::Stdio};

use futures_util::future::join_all;
use tokio::{
    net::{TcpListener, TcpStream},
    process::Command,
};

use crate::{
    support::{Database, Server, eventually, melonpit, pause, system},
    terminal::{Terminal, play},
};

/// Makes `fullchain.pem` and `privkey.pem`.
pub async fn certify(folder: &Path, address: SocketAddr) {
    let mut openssl = Command::new("openssl");
    openssl.args("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test".split(' '));
    openssl.args("-keyout privkey.pem -out fullchain.pem -addext basicConstraints=CA:FALSE -addext".split(' '));
    let made = openssl.arg(format!("subjectAltName=IP:{}", address.ip())).current_dir(folder).output().await.unwrap();
    assert!(made.status.success(), "{made:?}");
}

pub async fn free_address(beside: &Server) -> SocketAddr {
    TcpListener::bind((beside.address.ip(), 0)).await.unwrap().local_addr().unwrap()
}

/// An example, with only these changes.
pub fn changed(example: &str, changes: &[(&str, String)]) -> String {
    changes.iter().fold(example.to_owned(), |example, (from, to)| {
        assert!(example.contains(from), "{from}");
        example.replace(from, to)
    })
}

/// Stops when it is dropped.
struct Nginx(std::process::Child);

impl Nginx {
    /// With one worker, and the 1,024 open files that systemd gives a service.
    async fn start(example: &str, address: SocketAddr, folder: &Path) -> Nginx {
        let scratch =
            ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|name| format!("{name}_temp_path {name};"));
        let changes = [
            ("worker_processes auto;", "worker_processes 1; daemon off; pid nginx.pid;".to_owned()),
            // The machine's hard limit may be below the example's.
            ("worker_rlimit_nofile 65536", "worker_rlimit_nofile 4096".to_owned()),
            ("\nhttp {", format!("\nhttp {{ {}", scratch.concat())),
        ];
        std::fs::write(folder.join("nginx.conf"), changed(example, &changes)).unwrap();
        let mut command = std::process::Command::new("prlimit");
        command.args(["--nofile=1024:", "nginx", "-e", "error.log", "-c", "nginx.conf", "-p"]).arg(folder);
        let nginx = Nginx(command.spawn().unwrap());
        eventually("nginx", async || TcpStream::connect(address).await.ok()).await;
        nginx
    }
}

impl Drop for Nginx {
    /// Killing it would leave its worker running.
    fn drop(&mut self) {
        system::ask_to_stop(self.0.id());
        self.0.wait().unwrap();
    }
}

/// Waits until the nodes have more sockets through the proxy than 768 connections or 1,024 files would allow.
async fn holds_a_crowd(nodes: &[Server], site: &str, certificate: Option<&Path>) {
    let mut bench = melonpit();
    bench.args(["bench", "--games", "0", "--spectators", "600", "--interval", "1m", "--duration", "1m"]);
    bench.args(["--server", site]).envs(certificate.map(|file| ("SSL_CERT_FILE", file)));
    let _bench = bench.stdout(Stdio::null()).spawn().unwrap();
    let sockets = async || join_all(nodes.iter().map(|node| node.metric("sockets"))).await.into_iter().sum::<f64>();
    eventually("600 sockets", async || (sockets().await >= 600.0).then_some(())).await;
}

/// Checks what a proxy with TLS must pass on, and what it must not.
pub async fn check_requests_through(address: SocketAddr, site: &str, certificate: &Path) {
    let trusted = reqwest::Certificate::from_pem(&std::fs::read(certificate).unwrap()).unwrap();
    let browser = reqwest::Client::builder().no_proxy().tls_certs_only([trusted]).build().unwrap();
    let new_guest = async |origin: &str| {
        let request = browser.post(format!("{site}/api/v1/guests")).json(&serde_json::json!({}));
        request.header("origin", origin).send().await.unwrap().status().as_u16()
    };
    assert_eq!((new_guest(&format!("https://{address}")).await, new_guest("https://example.net").await), (201, 403));
    assert_eq!(browser.get(format!("{site}/readyz")).send().await.unwrap().status(), 200);
    assert_eq!(browser.get(format!("{site}/metrics")).send().await.unwrap().status(), 404);
}

/// A server behind the example with TLS, which closes a connection that has been silent for `idle`.
async fn behind_tls(heartbeat: &str, idle: &str) -> (Server, Nginx, SocketAddr) {
    let flags = ["--base-path=/games", "--trusted-proxies=127.0.0.0/8", "--no-rate-limits", "--heartbeat", heartbeat];
    let server = Server::start_with(&Database::sqlite(), &flags).await;
    let folder = server.database.path("");
    let address = free_address(&server).await;
    certify(&folder, address).await;
    let changes = [
        ("user www-data;\nerror_log /var/log/nginx/", "error_log ".to_owned()),
        ("listen 443", format!("listen {address}")),
        ("127.0.0.1:8080", server.address.to_string()),
        ("/etc/letsencrypt/live/example.org", folder.display().to_string()),
        ("proxy_read_timeout 60s", format!("proxy_read_timeout {idle}")),
    ];
    let example = changed(include_str!("../../examples/nginx.conf"), &changes);
    (server, Nginx::start(&example, address, &folder).await, address)
}

#[tokio::test]
#[ignore = "needs nginx and openssl"]
async fn a_crowd_fits_behind_nginx_with_tls() {
    // On a busy machine, a crowd would answer a quick heartbeat too late, and be dropped.
    let (server, _nginx, address) = behind_tls("30s", "60s").await;
    let certificate = server.database.path("fullchain.pem");
    holds_a_crowd(std::slice::from_ref(&server), &format!("https://{address}/games"), Some(&certificate)).await;
}

#[tokio::test]
#[ignore = "needs nginx and openssl"]
async fn a_quiet_game_lives_behind_nginx_with_tls_and_a_base_path() {
    let (mut server, _nginx, address) = behind_tls("1s", "4s").await;
    let (site, certificate) = (format!("https://{address}/games"), server.database.path("fullchain.pem"));

    let distrustful = play(&server, &["kalah", "--server", &site]).output().await.unwrap();
    assert!(String::from_utf8_lossy(&distrustful.stderr).contains("SSL_CERT_FILE"), "{distrustful:?}");

    let terminal = |arguments: &[&str]| Terminal::run(play(&server, arguments).env("SSL_CERT_FILE", &certificate));
    let mut ana = terminal(&["kalah", "--seat", "0", "--name", "Ana", "--server", &site]);
    let link = ana.expect("Link: ").await;
    assert!(link.starts_with(&format!("{site}/r/")), "{link}");
    let mut bo = terminal(&[&link, "--name", "Bo"]);
    ana.expect("Your move").await;
    pause(6000).await;
    ana.enter("1").await;
    bo.expect("Ana played 1.").await;
    assert_eq!(server.metric("http_responses_total{status=\"101\"}").await, 2.0, "a socket had to reconnect");

    // While the server is away, it is nginx that answers.
    server.kill().await;
    bo.expect("The connection is lost.").await;
    bo.enter("1").await;
    pause(500).await;
    server.restart().await;
    ana.expect("Bo played 1.").await;

    check_requests_through(address, &site, &certificate).await;
}

#[tokio::test]
#[ignore = "needs nginx and Postgres"]
async fn players_go_on_through_whichever_node_is_left() {
    let database = Database::postgres().await;
    let start = async || Server::start_with(&database, &["--no-rate-limits"]).await;
    let mut nodes = [start().await, start().await];
    let address = free_address(&nodes[0]).await;
    let changes = [
        ("listen 8080", format!("listen {address}")),
        ("node-1:8080", nodes[0].address.to_string()),
        ("node-2:8080", nodes[1].address.to_string()),
    ];
    let example = changed(include_str!("../../examples/nginx-nodes.conf"), &changes);
    let _nginx = Nginx::start(&example, address, &database.path("")).await;
    let site = format!("http://{address}");
    // First, since nginx may refuse for a second after a node has failed.
    holds_a_crowd(&nodes, &site, None).await;
    let mut ana = Terminal::run(&mut play(&nodes[0], &["kalah", "--seat", "0", "--name", "Ana", "--server", &site]));
    let mut bo = Terminal::run(&mut play(&nodes[0], &[&ana.expect("Link: ").await, "--name", "Bo"]));
    ana.expect("Your move").await;

    nodes[0].kill().await;
    ana.enter("1").await;
    bo.expect("Ana played 1.").await;
    nodes[0].restart().await;
    nodes[1].kill().await;
    bo.enter("1").await;
    ana.expect("Bo played 1.").await;
}
