//! One WebSocket, with pings that detect a dead connection.

use std::{sync::Arc, time::Duration};

use futures_util::{SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::{
    net::TcpStream,
    time::{Instant, timeout, timeout_at},
};
use tokio_tungstenite::{
    Connector, MaybeTlsStream, WebSocketStream, connect_async_tls_with_config,
    tungstenite::{self, Message, Utf8Bytes, protocol::WebSocketConfig},
};

use super::{Client, Error, handle::ATTEMPT_TIMEOUT};
use crate::wire::Problem;

/// After this much silence the server is pinged, and has `ATTEMPT_TIMEOUT` to answer.
const PING_AFTER_SILENCE: Duration = Duration::from_secs(20);
const PING_AFTER_COMMAND: Duration = Duration::from_secs(2);
/// Large enough for a state. The library's default of 128 KiB would be most of the memory of a program with many rooms.
const READ_BUFFER: usize = 2048;
const LARGEST_FRAME: usize = 1 << 20;

pub(super) struct Socket {
    stream: WebSocketStream<MaybeTlsStream<TcpStream>>,
    deadline: Instant,
    pinged: bool,
    /// Until `receive` has given it.
    first_frame: Option<Utf8Bytes>,
}

/// What both kinds of socket answer a refused `hello` with.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Refusal {
    Error(Problem),
}

impl Socket {
    /// Connects to a path of the API, sends `hello`, and waits for the first frame. Fails if that is a refusal.
    pub(super) async fn open(client: &Client, path: &str, hello: &Value) -> Result<Socket, Error> {
        let url = format!("{}/api/v1{path}", client.address().replacen("http", "ws", 1));
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER)
            .max_frame_size(Some(LARGEST_FRAME))
            .max_message_size(Some(LARGEST_FRAME));
        let tls = Connector::Rustls(Arc::clone(&client.server.tls));
        with_timeout(async {
            let (stream, _) =
                connect_async_tls_with_config(url, Some(config), true, Some(tls)).await.map_err(socket_error)?;
            let deadline = Instant::now() + PING_AFTER_SILENCE;
            let mut socket = Socket { stream, deadline, pinged: false, first_frame: None };
            socket.send(hello).await?;
            let first_frame = socket.receive().await?;
            if let Ok(Refusal::Error(problem)) = serde_json::from_str(&first_frame) {
                return Err(problem.into());
            }
            socket.first_frame = Some(first_frame);
            Ok(socket)
        })
        .await
    }

    pub(super) async fn send(&mut self, command: &impl Serialize) -> Result<(), Error> {
        if !self.pinged {
            self.deadline = self.deadline.min(Instant::now() + PING_AFTER_COMMAND);
        }
        self.write(Message::text(serde_json::to_string(command).expect("a command is plain data"))).await
    }

    /// The next frame. Safe to cancel.
    pub(super) async fn receive(&mut self) -> Result<Utf8Bytes, Error> {
        if let Some(frame) = self.first_frame.take() {
            return Ok(frame);
        }
        loop {
            let message = match timeout_at(self.deadline, self.stream.next()).await {
                Ok(Some(Ok(Message::Close(_))) | None) => return Err(Error::Unreachable("it hung up".to_owned())),
                Ok(Some(message)) => message.map_err(socket_error)?,
                Err(_) if self.pinged => return Err(timed_out()),
                Err(_) => {
                    self.deadline = Instant::now() + ATTEMPT_TIMEOUT;
                    self.pinged = true;
                    self.write(Message::Ping(Default::default())).await?;
                    continue;
                }
            };
            self.deadline = Instant::now() + PING_AFTER_SILENCE;
            self.pinged = false;
            if let Message::Text(text) = message {
                return Ok(text);
            }
        }
    }

    /// Sends a close frame. A failure is ignored: the server doesn't need it.
    pub(super) async fn close(&mut self) {
        self.write(Message::Close(None)).await.ok();
    }

    async fn write(&mut self, message: Message) -> Result<(), Error> {
        with_timeout(async { self.stream.send(message).await.map_err(socket_error) }).await
    }
}

pub(super) async fn with_timeout<T>(work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    timeout(ATTEMPT_TIMEOUT, work).await.map_err(|_| timed_out())?
}

fn timed_out() -> Error {
    Error::Unreachable(format!("no answer in {} s", ATTEMPT_TIMEOUT.as_secs()))
}

fn socket_error(error: tungstenite::Error) -> Error {
    match error {
        tungstenite::Error::Http(answer) => {
            Error::from_answer(answer.status(), answer.headers(), answer.body().as_deref().unwrap_or_default())
        }
        other => Error::unreachable(&other),
    }
}
