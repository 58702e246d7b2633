//! The examples in a real nginx: TLS, a base path, a proxy that closes idle connections, and two nodes.

use std::{net::SocketAddr, path::Path};

use tokio::{
    net::{TcpListener, TcpStream},
    process::{Child, Command},
};

use crate::{
    support::{Database, Server, eventually, pause},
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

async fn free_address(beside: &Server) -> SocketAddr {
    TcpListener::bind((beside.address.ip(), 0)).await.unwrap().local_addr().unwrap()
}

/// An example, with only these changes.
async fn start_nginx(example: &str, changes: &[(&str, String)], address: SocketAddr, folder: &Path) -> Child {
    let site = changes.iter().fold(example.to_owned(), |site, (from, to)| {
        assert!(site.contains(from), "{from}");
        site.replace(from, to)
    });
    let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|name| format!("{name}_temp_path {name};"));
    let main = "daemon off; master_process off; pid nginx.pid; events {}";
    let config = format!("{main} http {{ access_log off; {}\n{site} }}", scratch.concat());
    std::fs::write(folder.join("nginx.conf"), config).unwrap();
    let mut nginx = Command::new("nginx");
    let nginx =
        nginx.args(["-e", "error.log", "-c", "nginx.conf", "-p"]).arg(folder).kill_on_drop(true).spawn().unwrap();
    eventually("nginx", async || TcpStream::connect(address).await.ok()).await;
    nginx
}

#[tokio::test]
#[ignore = "needs nginx and openssl"]
async fn a_quiet_game_lives_behind_nginx_with_tls_and_a_base_path() {
    let flags = ["--base-path", "/games", "--trusted-proxies", "127.0.0.0/8", "--heartbeat", "1s"];
    let mut server = Server::start_with(&Database::sqlite(), &flags).await;
    let folder = server.database.path("");
    let address = free_address(&server).await;
    certify(&folder, address).await;
    let changes = [
        ("listen 443", format!("listen {address}")),
        ("127.0.0.1:8080", server.address.to_string()),
        ("/etc/letsencrypt/live/example.org", folder.display().to_string()),
        ("proxy_read_timeout 60s", "proxy_read_timeout 4s".to_owned()),
    ];
    let _nginx = start_nginx(include_str!("../../examples/nginx.conf"), &changes, address, &folder).await;
    let (site, certificate) = (format!("https://{address}/games"), folder.join("fullchain.pem"));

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

#[tokio::test]
#[ignore = "needs nginx and Postgres"]
async fn players_go_on_through_whichever_node_is_left() {
    let database = Database::postgres().await;
    let mut nodes = [Server::start(&database).await, Server::start(&database).await];
    let address = free_address(&nodes[0]).await;
    let changes = [
        ("listen 8080", format!("listen {address}")),
        ("node-1:8080", nodes[0].address.to_string()),
        ("node-2:8080", nodes[1].address.to_string()),
    ];
    let example = include_str!("../../examples/nginx-nodes.conf");
    let _nginx = start_nginx(example, &changes, address, &database.path("")).await;
    let site = format!("http://{address}");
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
