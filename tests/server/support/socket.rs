use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::{net::TcpStream, time::timeout};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config, tungstenite::Message};

use super::{Guest, PATIENCE, Server};

/// A bare socket. It answers pings only while it is being read.
pub struct Socket {
    pub stream: WebSocketStream<MaybeTlsStream<TcpStream>>,
    /// The last state that was read.
    pub state: Value,
    /// Every frame that was read.
    pub frames: Vec<Value>,
    pub close_code: Option<u16>,
}

impl Socket {
    /// `url` may begin with `http`.
    pub async fn try_open(url: &str) -> Option<Socket> {
        let (stream, _) = connect_async_with_config(url.replacen("http", "ws", 1), None, true).await.ok()?;
        Some(Socket { stream, state: Value::Null, frames: Vec::new(), close_code: None })
    }

    pub async fn send(&mut self, frame: Value) {
        self.stream.send(Message::text(frame.to_string())).await.unwrap();
    }

    /// The next frame of any type, or None once the socket has closed.
    pub async fn try_next(&mut self) -> Option<Value> {
        let read = async {
            loop {
                match self.stream.next().await?.ok()? {
                    Message::Text(text) => return Some(serde_json::from_str::<Value>(&text).unwrap()),
                    Message::Close(close) => self.close_code = close.map(|close| close.code.into()),
                    _ => {}
                }
            }
        };
        let frame: Value = timeout(PATIENCE, read).await.expect("no frame came")?;
        if frame["type"] == "state" {
            self.state = frame.clone();
        }
        self.frames.push(frame.clone());
        Some(frame)
    }

    /// Reads on to the first frame that is wanted.
    pub async fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let frame = self.try_next().await.expect("the socket closed");
            if is_wanted(&frame) {
                return frame;
            }
        }
    }

    /// The next frame, apart from presence.
    pub async fn next(&mut self) -> Value {
        self.until(|frame| frame["type"] != "presence").await
    }

    /// The next frame, which must be a state.
    pub async fn next_state(&mut self) -> Value {
        let frame = self.next().await;
        assert_eq!(frame["type"], "state", "{frame}");
        frame
    }

    pub async fn ask(&mut self, frame: Value) -> Value {
        self.send(frame).await;
        self.next().await
    }

    pub async fn assert_refuses(&mut self, frame: Value, code: &str, cause: &str) {
        let answer = self.ask(frame.clone()).await;
        assert_eq!(
            (answer["type"].as_str(), answer["code"].as_str()),
            (Some("error"), Some(code)),
            "{frame}: {answer}"
        );
        assert!(answer["detail"].as_str().unwrap().contains(cause), "{frame}: {answer}");
    }

    /// A move for the position that was read last.
    pub fn move_frame(&self, mv: &str) -> Value {
        json!({"type": "move", "turn": self.state["turn"], "move": mv})
    }
}

impl Server {
    pub fn socket_url(&self, room: &str) -> String {
        format!("{}/api/v1/rooms/{room}/ws", self.url)
    }

    /// A socket that has said nothing yet.
    pub async fn connect(&self, room: &str) -> Socket {
        Socket::try_open(&self.socket_url(room)).await.expect("the socket didn't open")
    }

    /// A socket that has read its first state.
    pub async fn join(&self, room: &str, guest: &Guest) -> Socket {
        self.enter(room, json!({"type": "join", "token": guest.token})).await
    }

    pub async fn watch(&self, room: &str) -> Socket {
        self.enter(room, json!({"type": "watch"})).await
    }

    async fn enter(&self, room: &str, hello: Value) -> Socket {
        let mut socket = self.connect(room).await;
        let answer = socket.ask(hello).await;
        assert_eq!(answer["type"], "joined", "{answer}");
        socket.next_state().await;
        socket
    }

    /// A game that has just begun between two new guests.
    pub async fn table(&self, room: Value) -> Table {
        self.table_for([self.guest("Ana").await, self.guest("Bo").await], room).await
    }

    pub async fn table_for(&self, guests: [Guest; 2], room: Value) -> Table {
        let id = self.open_room(&guests[0], room).await;
        Table::seat(self, id, guests).await
    }
}

/// Both players of one room, by seat, kept in step.
pub struct Table {
    pub id: String,
    pub guests: [Guest; 2],
    pub sockets: [Socket; 2],
}

impl Table {
    pub async fn seat(server: &Server, id: String, guests: [Guest; 2]) -> Table {
        let second = server.join(&id, &guests[1]).await;
        Table { sockets: [server.join(&id, &guests[0]).await, second], id, guests }
    }

    pub async fn rejoin(&mut self, server: &Server) {
        *self = Table::seat(server, self.id.clone(), self.guests.clone()).await;
    }

    /// As seat 0 read it last.
    pub fn state(&self) -> &Value {
        &self.sockets[0].state
    }

    /// Sends a command that must be accepted, and gives the state that its sender gets.
    pub async fn act(&mut self, seat: usize, frame: Value) -> Value {
        self.sockets[seat].send(frame).await;
        let state = self.sockets[seat].next_state().await;
        self.sockets[1 - seat].until(|frame| frame["seq"] == state["seq"]).await;
        state
    }

    pub async fn play(&mut self, seat: usize, mv: &str) -> Value {
        self.act(seat, self.sockets[seat].move_frame(mv)).await
    }

    /// Plays the first legal move of the first seat that is to move.
    pub async fn play_any(&mut self) -> Value {
        let seat = self.state()["to_move"][0].as_u64().unwrap() as usize;
        let mv = self.state()["legal"][seat][0].as_str().unwrap().to_owned();
        self.play(seat, &mv).await
    }

    /// Plays to the end, and gives the result.
    pub async fn play_out(&mut self) -> Value {
        while self.state()["status"] == "playing" {
            self.play_any().await;
        }
        self.state()["result"].clone()
    }
}
