//! Many browsers over TLS.

use rustls::{HandshakeKind, NamedGroup};
use serde_json::Value;

use super::{
    certified,
    pebble::{DOMAIN, NINETY_DAYS},
};
use crate::support::{Database, melonpit};

/// Enough to fill rustls's cache of sessions, in which each takes two places.
const OTHER_VISITS: usize = 130;

#[tokio::test]
#[ignore = "needs pebble"]
async fn the_bench_plays_over_tls_and_a_session_outlasts_many_others() {
    let database = Database::sqlite();
    let (pebble, server, visitor) = certified(&database, &[], NINETY_DAYS).await;
    // Not `FullWithHelloRetryRequest`, which takes one more round trip.
    assert_eq!(visitor.handshake(&server).await, (HandshakeKind::Full, NamedGroup::X25519));
    let regular = visitor.keeping_sessions();
    assert!(!regular.resumes(&server).await);

    let mut bench = melonpit();
    bench.args(["bench", "--browsers", "--games", "1", "--duration", "100ms", "--json"]);
    bench.args(["--server", &format!("https://{DOMAIN}:{}", server.address.port())]);
    bench.args(["--resolve", &server.address.ip().to_string(), "--source-addresses", "127.1.0.0/24"]);
    let output = bench.env("SSL_CERT_FILE", pebble.root_file()).output().await.unwrap();
    let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
    // A fault on arrival would have stayed in the summary.
    let requests = summary["requests"].as_object().unwrap();
    assert!(requests.values().all(|counts| counts["first_fault"].is_null()), "{summary}");

    let other = visitor.keeping_sessions();
    for _ in 0..OTHER_VISITS {
        other.resumes(&server).await;
    }
    assert!(regular.resumes(&server).await);
}
