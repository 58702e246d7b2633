//! The server dies.

use rand::RngExt;

use super::{crowd::Crowd, seeded, short_or_long};
use crate::support::{Database, Server, pause};

on_both_databases!(sigkills_amid_busy_games_lose_no_move);

async fn sigkills_amid_busy_games_lose_no_move(database: Database) {
    let (mut server, mut rng) = (Server::start_with(&database, &["--no-rate-limits"]).await, seeded(1000));
    let crowd = Crowd::start(&[&server], short_or_long(6, 30)).await;
    for _ in 0..short_or_long(5, 50) {
        pause(rng.random_range(0..700)).await;
        server.restart().await;
    }
    crowd.plays_on().await;
    assert!(server.terminate().await.success());
    server.restart().await;
    crowd.assert_nothing_was_lost(&server).await;
}
