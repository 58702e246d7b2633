//! Connecting to a room, as a player or a spectator.

use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{
    Client, Error,
    socket::{Socket, with_timeout},
};
use crate::{
    rules::{Seat, Setup},
    wire::{Problem, if_known},
};

/// What each connection to one room begins with.
pub(super) struct Entrance {
    client: Client,
    path: String,
    hello: Value,
}

/// The `joined` frame, as any release of the server sends it.
#[derive(Deserialize)]
pub(super) struct Joined {
    pub seat: Option<Seat>,
    #[serde(default, deserialize_with = "if_known")]
    pub setup: Option<Setup>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Answer {
    Joined(Joined),
    Error(Problem),
}

impl Entrance {
    pub(super) fn join(client: &Client, room: Uuid, token: &str) -> Entrance {
        Entrance::new(client, room, json!({"type": "join", "token": token}))
    }

    pub(super) fn watch(client: &Client, room: Uuid) -> Entrance {
        let hello = match client.token.as_deref() {
            // A closed site lets only members watch.
            Some(token) => json!({"type": "watch", "token": token}),
            None => json!({"type": "watch"}),
        };
        Entrance::new(client, room, hello)
    }

    fn new(client: &Client, room: Uuid, hello: Value) -> Entrance {
        Entrance { client: client.clone(), path: format!("/rooms/{room}/ws"), hello }
    }

    pub(super) async fn enter(&self) -> Result<(Socket, Joined), Error> {
        with_timeout(async {
            let mut socket = Socket::open(&self.client, &self.path, &self.hello).await?;
            loop {
                let text = socket.receive().await?;
                match serde_json::from_str(&text) {
                    Ok(Answer::Joined(joined)) => return Ok((socket, joined)),
                    Ok(Answer::Error(problem)) => return Err(problem.into()),
                    Err(_) => {}
                }
            }
        })
        .await
    }
}
