//! What works before there is a certificate: the flags, the plain ports, and who may read the metrics.

use std::process::Output;

use serde_json::json;
use tokio::{io::AsyncReadExt, net::TcpStream, time::timeout};

use super::{
    get,
    pebble::{DOMAIN, Pebble},
    port,
};
use crate::support::{Database, PATIENCE, Server, melonpit};

async fn redirect(server: &Server, target: &str) -> String {
    let answer = get(server, port(server, "redirected from").await, target).await;
    assert_eq!(answer.status(), 308);
    answer.headers()["location"].to_str().unwrap().to_owned()
}

fn error_of(output: Output) -> String {
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[tokio::test]
async fn the_plain_port_redirects_to_the_domain_and_answers_the_health_check() {
    let pebble = Pebble::new(&Database::sqlite());
    let mut server = pebble.server(&["--base-path", "/games"]).await;
    let site = format!("https://{DOMAIN}:{}", server.address.port());
    for target in ["/", "/games/r/1?a=%20b&c", "//elsewhere.test/", "/metrics"] {
        assert_eq!(redirect(&server, target).await, format!("{site}{target}"));
    }

    let (secure, plain) = (server.address.to_string(), port(&server, "redirected from").await.to_string());
    let variables = [("MELONPIT_DOMAIN", DOMAIN), ("MELONPIT_LISTEN", &secure), ("MELONPIT_REDIRECT_LISTEN", &plain)];
    let health = async || melonpit().arg("health").envs(variables).output().await.unwrap();
    assert!(health().await.status.success());
    server.kill().await;
    assert!(error_of(health().await).contains("no answer"));

    let server = pebble.server(&["--public-url", "https://games.melonpit.test"]).await;
    assert_eq!(redirect(&server, "/r/1").await, "https://games.melonpit.test/r/1");
}

#[tokio::test]
async fn a_handshake_that_never_comes_is_not_waited_for() {
    let server = Pebble::new(&Database::sqlite()).server(&[]).await;
    let mut silent = TcpStream::connect(server.address).await.unwrap();
    assert_eq!(timeout(PATIENCE, silent.read(&mut [0])).await.unwrap().unwrap(), 0);
}

#[tokio::test]
async fn a_domain_is_taken_as_people_type_it() {
    let database = Database::sqlite();
    let directory = Pebble::new(&database).directory;
    let flags = ["--acme-directory", &directory, "--redirect-listen", "127.0.0.1:0"];
    for (typed, name) in [(" HTTPS://Games.Melonpit.TEST./ ", DOMAIN), ("Bücher.test", "xn--bcher-kva.test")] {
        let mut server = Server::start_in(&database, &flags, &[("MELONPIT_DOMAIN", typed)]).await;
        assert_eq!(redirect(&server, "/").await, format!("https://{name}:{}/", server.address.port()));
        server.kill().await;
    }
    for (typed, reason) in [
        ("127.0.0.1", "not an IP address"),
        ("::1", "not an IP address"),
        ("https://[::1]/", "not an IP address"),
        ("games.test:8443", "--listen"),
        ("games.test/kalah", "--base-path"),
        ("*.games.test", "write a name such as"),
        ("a.test,b.test", "write a name such as"),
        ("ana@games.test", "write a name such as"),
    ] {
        let error = error_of(melonpit().args(flags).args(["--domain", typed, "--help"]).output().await.unwrap());
        assert!(error.contains(reason), "{typed}: {error}");
    }
}

#[tokio::test]
async fn a_start_that_fails_names_the_flag_to_change() {
    let database = Database::sqlite();
    let pebble = Pebble::new(&database);
    let other_program = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = other_program.local_addr().unwrap().to_string();
    for (flags, advice) in [
        (["--listen", &taken], "stop the program that has this port, or choose another address or port with --listen"),
        (["--redirect-listen", &taken], "with --redirect-listen"),
        (["--public-url", "http://games.test"], "must begin with https://"),
    ] {
        let mut command = melonpit();
        command.envs([("MELONPIT_LISTEN", "127.0.0.1:0"), ("MELONPIT_REDIRECT_LISTEN", "127.0.0.1:0")]);
        command.args(["--domain", DOMAIN, "--acme-directory", &pebble.directory, "--database", &database.url]);
        let error = error_of(timeout(PATIENCE, command.args(flags).output()).await.unwrap().unwrap());
        assert!(error.contains(advice) && error.lines().count() == 1, "{error}");
    }
}

#[tokio::test]
async fn a_closed_site_keeps_its_metrics_for_administrators_and_their_own_port() {
    let empty = ["MELONPIT_DOMAIN", "MELONPIT_ACME_DIRECTORY", "MELONPIT_REDIRECT_LISTEN"].map(|name| (name, ""));
    let server = Server::start_in(&Database::sqlite(), &["--metrics-listen", "127.0.0.1:0"], &empty).await;
    let (host, moderator) = (server.administrator().await, server.moderator().await);
    assert_eq!(server.get("/admin/certificate").by(&host).await.ok(), json!({"certificate": null}));
    let metrics = || server.request("GET", "/metrics");
    assert_eq!(metrics().await.status, 200);

    server.api("PATCH", "/admin/settings").json(json!({"members_only": true})).by(&host).await.ok();
    metrics().await.assert_refused(401, "unauthorized", "an administrator's token");
    assert_eq!(metrics().by(&moderator).await.status, 403);
    assert!(metrics().by(&host).await.text.contains("melonpit_moves_total"));
    let own_port = port(&server, "metrics are served at").await;
    for (target, status) in [("/metrics", 200), ("/healthz", 200), ("/readyz", 200), ("/", 404), ("/api/v1/site", 404)]
    {
        assert_eq!(get(&server, own_port, target).await.status(), status, "{target}");
    }
}
