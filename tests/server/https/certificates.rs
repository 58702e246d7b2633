//! Getting, keeping and renewing a certificate, and failing to.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use axum::{
    Json, Router,
    http::StatusCode,
    routing::{get, post},
};
use jiff::Timestamp;
use serde_json::json;
use tokio::net::TcpListener;

use super::{
    certified, logged, metric,
    pebble::{DOMAIN, NINETY_DAYS, Pebble},
};
use crate::support::{Database, Server, eventually, own_loopback, pause};

const METRICS: [&str; 2] = ["--metrics-listen", "127.0.0.1:0"];
const EXPIRY: &str = "certificate_expiry_timestamp_seconds";

#[tokio::test]
#[ignore = "needs pebble"]
async fn a_game_goes_on_after_a_restart_with_the_same_certificate_on_sqlite() {
    a_game_goes_on_after_a_restart_with_the_same_certificate(Database::sqlite()).await;
}

#[tokio::test]
#[ignore = "needs pebble and Postgres"]
async fn a_game_goes_on_after_a_restart_with_the_same_certificate_on_postgres() {
    a_game_goes_on_after_a_restart_with_the_same_certificate(Database::postgres().await).await;
}

async fn a_game_goes_on_after_a_restart_with_the_same_certificate(database: Database) {
    let (pebble, mut server, visitor) = certified(&database, &METRICS, NINETY_DAYS).await;
    let first = visitor.certificate(&server).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    table.play_any().await;

    assert!(server.terminate().await.success());
    table.sockets[0].until(|frame| frame["type"] == "restarting").await;
    assert_eq!((table.sockets[0].try_next().await, table.sockets[0].close_code), (None, Some(1012)));
    server.restart().await;
    assert!(server.url.starts_with("https://"), "{}", server.url);
    visitor.carry_requests_to(&mut server).await;
    table.rejoin(&server).await;
    assert!(table.play_out().await.is_object());

    let status = server.get("/admin/certificate").by(&server.administrator().await).await.ok();
    let expires_at = Timestamp::from_second(metric(&server, EXPIRY).await as i64).unwrap();
    assert_eq!(status, json!({"certificate": {"domain": DOMAIN, "expires_at": expires_at, "problem": null}}));
    assert_eq!(Timestamp::now().duration_until(expires_at).as_hours() / 24, 89);
    assert!(visitor.certificate(&server).await == first);
    assert_eq!(pebble.orders(), 1);
}

#[tokio::test]
#[ignore = "needs pebble"]
async fn a_renewal_closes_no_socket_and_a_failed_one_keeps_the_old_certificate() {
    let (mut pebble, server, visitor) = certified(&Database::sqlite(), &METRICS, 6).await;
    let first = visitor.certificate(&server).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    visitor.certificate_after(&server, &first).await;
    table.play_any().await;

    pebble.stop().await;
    let failures = || server.log().matches("can't get a certificate").count();
    let before = failures();
    eventually("a failed renewal", async || (failures() > before).then_some(())).await;
    assert!(visitor.at(metric(&server, EXPIRY).await - 1.0).certificate(&server).await != first);
    table.play_any().await;
}

#[cfg(unix)]
#[tokio::test]
#[ignore = "needs pebble and Postgres"]
async fn nodes_share_one_order_and_any_of_them_answers_its_validation() {
    use rustix::process::Signal;

    use super::visitor::Visitor;

    let database = Database::postgres().await;
    let mut pebble = Pebble::new(&database);
    // The name leads to a node that can't order, since it doesn't trust the directory.
    let mut named = pebble.server_in(&[], &[]).await;
    logged(&named, "can't be reached").await;
    named.kill().await;
    let visitor = Visitor::trusting(pebble.start(named.address, NINETY_DAYS).await);
    named.restart().await;
    assert!(logged(&named, "the ACME directory is not trusted").await.contains("SSL_CERT_FILE"));
    named.signal(Signal::STOP);
    let mut one = pebble.server(&[]).await;
    logged(&one, "asking").await;
    named.signal(Signal::CONT);
    let first = visitor.certificate(&one).await;
    assert!(visitor.certificate(&named).await == first);
    assert_eq!(pebble.orders(), 1);

    let mut two = pebble.server(&[]).await;
    tokio::join!(one.kill(), two.kill());
    database.execute("DELETE FROM certificates").await;
    tokio::join!(one.restart(), two.restart());
    let second = visitor.certificate(&one).await;
    assert!(second != first && visitor.certificate(&two).await == second);
    assert_eq!(pebble.orders(), 2);
}

#[tokio::test]
#[ignore = "needs pebble"]
async fn a_name_that_points_elsewhere_is_explained_and_not_tried_again_soon() {
    let database = Database::sqlite();
    let mut pebble = Pebble::new(&database);
    // Another program has the port that the name leads to.
    let other = Server::start(&Database::sqlite()).await;
    pebble.start(other.address, NINETY_DAYS).await;
    let server = pebble.server(&[]).await;
    let line = logged(&server, "can't get a certificate for games.melonpit.test").await;
    assert!(line.contains("point the name's A and AAAA records at this machine, and let port 443 through"), "{line}");
    pause(1200).await;
    assert_eq!((pebble.orders(), database.number("SELECT retry_wait FROM certificates").await), (1, 120_000));
}

#[tokio::test]
async fn a_rate_limit_is_waited_out_even_across_a_restart() {
    let listener = TcpListener::bind((own_loopback(), 0)).await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let urls = ["nonce", "account", "order"].map(|name| format!("{origin}/{name}"));
    let directory = json!({"newNonce": urls[0], "newAccount": urls[1], "newOrder": urls[2]});
    let refusals = Arc::new(AtomicUsize::new(0));
    let counted = refusals.clone();
    let refuse = move || {
        counted.fetch_add(1, Relaxed);
        let problem = json!({"type": "urn:ietf:params:acme:error:rateLimited", "detail": "too many\nregistrations"});
        async { (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "86400")], Json(problem)) }
    };
    let authority = Router::new()
        .route("/directory", get(move || std::future::ready(Json(directory.clone()))))
        .route("/nonce", get(async || [("replay-nonce", "once")]))
        .route("/account", post(refuse));
    tokio::spawn(async { axum::serve(listener, authority).await });

    let directory = format!("{origin}/directory");
    let flags = ["--domain", DOMAIN, "--acme-directory", &directory, "--redirect-listen", "127.0.0.1:0"];
    let mut server = Server::start_with(&Database::sqlite(), &flags).await;
    let line = logged(&server, "rate limit is reached").await;
    assert!(line.contains("(too many registrations)"), "{line}");
    let next: Timestamp = line.trim_end_matches('.').split(' ').next_back().unwrap().parse().unwrap();
    assert_eq!(Timestamp::now().duration_until(next).as_hours(), 23);
    server.take_log();
    server.restart().await;
    logged(&server, "rate limit is reached").await;
    pause(700).await;
    assert!(refusals.load(Relaxed) == 1 && !server.log().contains("asking"), "{}", server.log());
}
