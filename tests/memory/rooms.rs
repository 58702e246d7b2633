//! Abandoned rooms must give their memory back.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use melonpit::{
    client::{Client, Event, NewRoom, Status},
    rules::{GameKind, Seat, Setup},
};
use tokio::time::{Instant, sleep};

use crate::{ALONE, HEAP, http, start_server};

/// A hash table or a statement cache may still grow a little after the first wave. A leaked room costs far more.
const BYTES_ALLOWED_FOR_EACH_ROOM: usize = 100;
/// How long anything may take before the test calls it stuck.
const PATIENCE: Duration = Duration::from_secs(60);

/// Opens a room, plays one move in it, and leaves.
async fn abandon_room(players: &[Client; 2]) {
    let mut wanted = NewRoom::new(Setup::new(GameKind::Kalah));
    wanted.seat = Some(Seat::First);
    let id = players[0].open_room(&wanted).await.unwrap().id;
    let _second = players[1].join(id).await.unwrap();
    let mut first = players[0].join(id).await.unwrap();
    loop {
        match first.next().await.unwrap() {
            Event::State(state) if state.turn == 1 => return,
            Event::State(state) if state.status == Status::Playing => first.play(&state, state.legal[0][0]).unwrap(),
            _ => {}
        }
    }
}

/// The bytes in use once this many rooms have been abandoned, and the server has let go of them.
async fn heap_after_wave(url: &str, tokens: &[String; 2], rooms: usize) -> usize {
    let client = Client::new(url).unwrap();
    let players = tokens.each_ref().map(|token| client.with_token(token));
    stream::iter(0..rooms).for_each_concurrent(20, |_| abandon_room(&players)).await;
    drop((client, players));

    let http = http();
    let began = Instant::now();
    loop {
        let metrics = http.get(format!("{url}/metrics")).send().await.unwrap().text().await.unwrap();
        if metrics.contains("melonpit_rooms_in_memory 0\n") && metrics.contains("melonpit_sockets 0\n") {
            break;
        }
        assert!(began.elapsed() < PATIENCE, "the rooms never left memory");
        sleep(Duration::from_millis(100)).await;
    }
    // The least of several readings, since background tasks allocate as they poll.
    let mut least = usize::MAX;
    for _ in 0..20 {
        sleep(Duration::from_millis(50)).await;
        least = least.min(HEAP.allocated());
    }
    least
}

#[tokio::test(flavor = "multi_thread")]
async fn abandoned_rooms_give_their_memory_back() {
    let _alone = ALONE.lock().await;
    let (server, _folder) = start_server().await;
    let url = format!("http://{}", server.address());
    let guest = async || Client::new(&url).unwrap().create_guest(None).await.unwrap().token;
    let tokens = [guest().await, guest().await];

    let rooms = if std::env::var_os("MELONPIT_TEST_LONG").is_some() { 10_000 } else { 400 };
    // The first wave fills what is kept on purpose: pools, caches and buffers.
    let before = heap_after_wave(&url, &tokens, rooms).await;
    let after = heap_after_wave(&url, &tokens, rooms).await;
    let kept = after.saturating_sub(before) / rooms;
    println!("{rooms} rooms took the heap from {before} to {after} bytes: {kept} for each");
    assert!(kept <= BYTES_ALLOWED_FOR_EACH_ROOM, "each abandoned room left {kept} bytes behind");
    server.stop().await;
}
