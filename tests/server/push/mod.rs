//! Web Push, against a push service of the tests' own. On Postgres each test has two nodes, and no NATS.

mod delivery;
mod fixtures;
mod occasions;
mod service;
mod subscriptions;
mod swap;

use serde_json::{Value, json};
pub use service::{PushService, subscription_at};

use crate::{
    players::Nodes,
    support::{Database, Guest, Server, Socket, eventually},
};

async fn start(database: &Database, flags: &[&str]) -> (PushService, Nodes) {
    let service = PushService::start().await;
    let nodes = Nodes::start(database, &[&["--push-origins", &service.origin], flags].concat()).await;
    (service, nodes)
}

/// Waits until all but the reminders have been sent or dropped. No request may then be left unread.
async fn assert_no_more(service: &PushService, database: &Database) {
    let queued = "SELECT count(*) FROM pushes WHERE kind <> 'reminder'";
    eventually("an empty queue", async || (database.number(queued).await == 0).then_some(())).await;
    assert_eq!(service.unread(), 0);
}

async fn leave(mut socket: Socket) {
    socket.stream.close(None).await.unwrap();
    while socket.try_next().await.is_some() {}
}

/// Joins, gives one command, and leaves. A string is a move.
async fn visit(server: &Server, room: &str, player: &Guest, command: impl Into<Value>) -> Value {
    let mut socket = server.join(room, player).await;
    let command = command.into();
    socket.send(command.as_str().map_or(command.clone(), |mv| socket.move_frame(mv))).await;
    let state = socket.next_state().await;
    leave(socket).await;
    state
}

/// A game of Kalah that has begun, with nobody in its room. The first player is to move.
async fn begun_game(server: &Server, players: [&Guest; 2], clock: Value) -> String {
    let room = server.open_room(players[0], json!({"game": "kalah", "clock": clock})).await;
    for player in [players[1], players[0]] {
        leave(server.join(&room, player).await).await;
    }
    room
}
