//! What the Rust library gives a bot that thinks, and a program that embeds the server.

mod bot;
mod following;
mod mock;
mod newer_server;
mod options;
mod stream;

use melonpit::client::{Event, EventStream, Notice, Room, State};
use tokio::time::timeout;

use crate::support::PATIENCE;

async fn next_event(room: &mut Room) -> Event {
    timeout(PATIENCE, room.next()).await.unwrap().unwrap()
}

async fn state_where(room: &mut Room, is_wanted: impl Fn(&State) -> bool) -> Box<State> {
    loop {
        match next_event(room).await {
            Event::State(state) if is_wanted(&state) => return state,
            _ => {}
        }
    }
}

async fn next_notice(events: &mut EventStream) -> Notice {
    timeout(PATIENCE, events.next()).await.unwrap().unwrap()
}

/// Reads on to the first notice that `pick` takes.
async fn hear<T>(events: &mut EventStream, pick: impl Fn(Notice) -> Option<T>) -> T {
    loop {
        if let Some(picked) = pick(next_notice(events).await) {
            return picked;
        }
    }
}
