//! Starting servers and talking to them in literal JSON.

mod database;
mod http;
mod process;
mod shared_socket;
mod socket;
pub mod system;

use std::time::Duration;

pub use database::Database;
pub use http::{Answer, Guest};
pub use process::{Server, melonpit, own_loopback};
pub use socket::{Socket, Table};

/// How long anything may take before a test calls it stuck. Nothing should come near it.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Runs each `async fn name(database: Database)` as `name::sqlite`, and as the ignored `name::postgres`.
macro_rules! on_both_databases {
    ($($name:ident),+ $(,)?) => {$(
        mod $name {
            use crate::support::Database;

            #[tokio::test]
            async fn sqlite() {
                super::$name(Database::sqlite()).await;
            }

            #[tokio::test]
            #[ignore = "needs Postgres"]
            async fn postgres() {
                super::$name(Database::postgres().await).await;
            }
        }
    )+};
}

/// A file of `tests/fixtures`.
pub fn fixture(name: &str) -> Vec<u8> {
    let path = format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

pub fn fixture_text(name: &str) -> String {
    String::from_utf8(fixture(name)).unwrap()
}

/// Asks until the answer is something.
pub async fn eventually<T>(what: &str, ask: impl AsyncFnMut() -> Option<T>) -> T {
    ask_for(PATIENCE, what, ask).await
}

/// For the server's work of low priority, which other tests hold up.
pub async fn eventually_when_idle<T>(what: &str, ask: impl AsyncFnMut() -> Option<T>) -> T {
    ask_for(5 * PATIENCE, what, ask).await
}

async fn ask_for<T>(patience: Duration, what: &str, mut ask: impl AsyncFnMut() -> Option<T>) -> T {
    let began = std::time::Instant::now();
    loop {
        if let Some(answer) = ask().await {
            return answer;
        }
        assert!(began.elapsed() < patience, "gave up waiting for {what}");
        pause(50).await;
    }
}

pub async fn pause(millis: u64) {
    tokio::time::sleep(Duration::from_millis(millis)).await;
}
