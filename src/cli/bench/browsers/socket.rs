//! A tab's one WebSocket, which carries its inbox, its room and its tournament as parts.

use std::time::Duration;

use anyhow::{Context, bail};
use futures_util::{SinkExt, StreamExt};
use hyper::header::ORIGIN;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{Message, Utf8Bytes, client::IntoClientRequest, protocol::WebSocketConfig},
};

use super::{
    link::{Link, Stream},
    tally::Refusal,
};
use crate::{
    cli::bench::metrics::Metrics,
    wire::{Code, Problem},
};

/// A page pings each part that has been quiet for this long.
const QUIET: Duration = Duration::from_secs(15);
const GOODBYE_WAIT: Duration = Duration::from_secs(5);
/// Large enough for a state and its line of the inbox.
const READ_BUFFER: usize = 2048;

pub(super) struct Socket {
    stream: Box<WebSocketStream<Stream>>,
    parts: Vec<Part>,
    last_part: u32,
}

struct Part {
    number: u32,
    ping_at: Instant,
}

/// The types of frame that a tab acts on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FrameType {
    Joined,
    State,
    InboxRoom,
    Synced,
    View,
    Other,
}

/// The part and the type of a part's frame. The server writes them first, so the rest need not be parsed.
fn head_of(frame: &str) -> Option<(u32, &str)> {
    let (part, rest) = frame.strip_prefix(r#"{"part":"#)?.split_once(r#","type":""#)?;
    Some((part.parse().ok()?, rest.split('"').next()?))
}

fn error_in(frame: &str) -> anyhow::Error {
    match serde_json::from_str::<Problem>(frame) {
        Ok(problem) if problem.code != Code::Unavailable => Refusal(problem.to_string()).into(),
        _ => anyhow::anyhow!("the socket was sent {frame}"),
    }
}

impl Socket {
    pub(super) async fn connect(link: &Link, metrics: &Metrics) -> anyhow::Result<Socket> {
        let site = &link.site;
        let url = format!("{}{}/api/v1/ws", site.origin.replacen("http", "ws", 1), site.base_path);
        let mut request = url.into_client_request()?;
        request.headers_mut().insert(ORIGIN, site.origin.parse()?);
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER);
        let (stream, _) = client_async_with_config(request, link.connect(metrics).await?, Some(config)).await?;
        Ok(Socket { stream: Box::new(stream), parts: Vec::new(), last_part: 0 })
    }

    /// Opens a part, and sends its first frame.
    pub(super) async fn open(&mut self, path: &str, hello: Value) -> anyhow::Result<u32> {
        self.last_part += 1;
        let number = self.last_part;
        self.parts.push(Part { number, ping_at: Instant::now() + QUIET });
        self.send(number, json!({"type": "open", "path": path})).await?;
        self.send(number, hello).await?;
        Ok(number)
    }

    /// Its frames that are still on their way will be passed over.
    pub(super) async fn close(&mut self, number: u32) -> anyhow::Result<()> {
        self.parts.retain(|part| part.number != number);
        self.send(number, json!({"type": "close"})).await
    }

    pub(super) async fn send(&mut self, part: u32, mut frame: Value) -> anyhow::Result<()> {
        frame["part"] = part.into();
        Ok(self.stream.send(Message::text(frame.to_string())).await?)
    }

    /// The next frame of an open part. An error frame is an error. Safe to cancel.
    pub(super) async fn receive(&mut self) -> anyhow::Result<(FrameType, Utf8Bytes)> {
        loop {
            let frame = self.next_text().await?;
            let Some((number, kind)) = head_of(&frame) else {
                self.check_own_frame(&frame)?;
                continue;
            };
            let Some(part) = self.parts.iter_mut().find(|part| part.number == number) else { continue };
            part.ping_at = Instant::now() + QUIET;
            let kind = match kind {
                "joined" => FrameType::Joined,
                "state" => FrameType::State,
                "inbox_room" => FrameType::InboxRoom,
                "synced" => FrameType::Synced,
                "view" => FrameType::View,
                "error" => return Err(error_in(&frame)),
                _ => FrameType::Other,
            };
            return Ok((kind, frame));
        }
    }

    /// Of the socket's own frames, only the answer to a `close` is expected.
    fn check_own_frame(&self, frame: &str) -> anyhow::Result<()> {
        #[derive(Deserialize)]
        struct Addressed {
            part: Option<u32>,
        }
        match serde_json::from_str::<Addressed>(frame)?.part {
            Some(number) if self.parts.iter().all(|part| part.number != number) => Ok(()),
            _ => Err(error_in(frame)),
        }
    }

    async fn next_text(&mut self) -> anyhow::Result<Utf8Bytes> {
        loop {
            let quietest = self.parts.iter_mut().min_by_key(|part| part.ping_at).context("no part is open")?;
            let heard = timeout_at(quietest.ping_at, self.stream.next()).await;
            let Ok(message) = heard else {
                quietest.ping_at = Instant::now() + QUIET;
                let number = quietest.number;
                self.send(number, json!({"type": "ping"})).await?;
                continue;
            };
            match message.transpose()? {
                Some(Message::Text(frame)) => return Ok(frame),
                Some(Message::Close(_)) | None => bail!("the server closed the socket"),
                Some(_) => {}
            }
        }
    }

    /// As when a tab is closed. The server takes it as a receipt, so it sends no push for what the tab has shown.
    pub(super) async fn say_goodbye(mut self) {
        let goodbye = async {
            self.stream.send(Message::Close(None)).await.ok();
            while self.stream.next().await.is_some_and(|message| message.is_ok()) {}
        };
        timeout(GOODBYE_WAIT, goodbye).await.ok();
    }
}
