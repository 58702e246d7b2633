use serde_json::{Value, json};

use super::{Guest, Server, Socket};

/// A socket at `/ws`. Its parts' frames come in no fixed order, so it keeps those that nobody has asked for yet.
pub struct SharedSocket {
    pub socket: Socket,
    unheard: Vec<Value>,
}

impl Server {
    pub async fn shared_socket(&self) -> SharedSocket {
        let socket = Socket::try_open(&format!("{}/api/v1/ws", self.url)).await.unwrap();
        SharedSocket { socket, unheard: Vec::new() }
    }
}

impl SharedSocket {
    pub async fn send(&mut self, part: u32, mut frame: Value) {
        frame["part"] = json!(part);
        self.socket.send(frame).await;
    }

    /// Opens a part, and sends its first frame.
    pub async fn open(&mut self, part: u32, path: &str, hello: Value) {
        self.send(part, json!({"type": "open", "path": path})).await;
        self.send(part, hello).await;
    }

    /// The part's next frame of this type. Its frames before that one are dropped.
    pub async fn hear(&mut self, part: u32, kind: &str) -> Value {
        loop {
            let frame = match self.unheard.iter().position(|frame| frame["part"] == part) {
                Some(at) => self.unheard.remove(at),
                None => self.socket.try_next().await.expect("the socket closed"),
            };
            if frame["part"] != part {
                self.unheard.push(frame);
            } else if frame["type"] == kind {
                return frame;
            }
        }
    }

    /// Gives the first state.
    pub async fn join(&mut self, part: u32, room: &str, guest: &Guest) -> Value {
        self.open(part, &format!("/rooms/{room}/ws"), json!({"type": "join", "token": guest.token})).await;
        self.hear(part, "state").await
    }

    pub async fn listen(&mut self, part: u32, guest: &Guest) {
        self.open(part, "/events/ws", json!({"type": "listen", "token": guest.token, "inbox": true})).await;
        self.hear(part, "synced").await;
    }

    pub async fn assert_is_open(&mut self, part: u32) {
        self.send(part, json!({"type": "ping"})).await;
        self.hear(part, "pong").await;
    }
}
