//! One browser's HTTP connections, which are kept open between requests.

use std::{io::Read, time::Duration};

use anyhow::{anyhow, bail};
use flate2::read::GzDecoder;
use http_body_util::{BodyExt, Limited};
use hyper::{
    Request,
    body::Bytes,
    client::conn::http1::{SendRequest, handshake},
    header::CONTENT_ENCODING,
};
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use tokio::{sync::Semaphore, time::Instant};

use super::{link::Link, tally::Refusal};
use crate::{cli::bench::metrics::Metrics, wire::Problem};

/// As browsers allow for one server over HTTP/1.1.
const MOST_CONNECTIONS: usize = 6;
/// The server closes a connection after 20 s of rest. A request must not cross that on its way.
const LONGEST_REST: Duration = Duration::from_secs(19);
const LARGEST_ANSWER: usize = 16 << 20;

pub(super) struct Connections {
    slots: Semaphore,
    /// Each with the time of its last answer.
    resting: Mutex<Vec<(SendRequest<String>, Instant)>>,
}

/// A body as it came. Most are never unpacked.
pub(super) struct Answer {
    body: Bytes,
    is_gzipped: bool,
}

impl Answer {
    pub(super) fn text(&self) -> anyhow::Result<String> {
        if !self.is_gzipped {
            return Ok(String::from_utf8(self.body.to_vec())?);
        }
        let mut text = String::new();
        GzDecoder::new(&self.body[..]).take(LARGEST_ANSWER as u64).read_to_string(&mut text)?;
        Ok(text)
    }

    pub(super) fn json<T: DeserializeOwned>(&self) -> anyhow::Result<T> {
        Ok(serde_json::from_str(&self.text()?)?)
    }
}

impl Connections {
    pub(super) fn new() -> Connections {
        Connections { slots: Semaphore::new(MOST_CONNECTIONS), resting: Mutex::default() }
    }

    pub(super) async fn send(
        &self,
        link: &Link,
        metrics: &Metrics,
        request: Request<String>,
    ) -> anyhow::Result<Answer> {
        let _slot = self.slots.acquire().await?;
        let mut sender = self.ready_one(link, metrics).await?;
        let (head, body) = sender.send_request(request).await?.into_parts();
        let body = Limited::new(body, LARGEST_ANSWER).collect().await.map_err(|error| anyhow!(error))?.to_bytes();
        self.resting.lock().push((sender, Instant::now()));

        let answer = Answer { body, is_gzipped: head.headers.contains_key(CONTENT_ENCODING) };
        if head.status.is_success() {
            return Ok(answer);
        }
        let detail = answer.json::<Problem>().map(|problem| format!(": {problem}")).unwrap_or_default();
        let cause = format!("{}{detail}", head.status);
        if head.status.is_client_error() { bail!(Refusal(cause)) } else { bail!(cause) }
    }

    async fn ready_one(&self, link: &Link, metrics: &Metrics) -> anyhow::Result<SendRequest<String>> {
        while let Some((mut sender, since)) = self.take_resting() {
            if since.elapsed() < LONGEST_REST && sender.ready().await.is_ok() {
                return Ok(sender);
            }
        }
        let stream = Box::pin(link.connect(metrics)).await?;
        let (mut sender, connection) = Box::pin(handshake::<_, String>(TokioIo::new(stream))).await?;
        tokio::spawn(connection);
        sender.ready().await?;
        Ok(sender)
    }

    fn take_resting(&self) -> Option<(SendRequest<String>, Instant)> {
        self.resting.lock().pop()
    }

    pub(super) fn close_resting(&self) {
        self.resting.lock().clear();
    }
}
