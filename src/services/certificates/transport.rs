//! Carries the ACME library's requests.

use std::{
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering::Relaxed},
    },
    time::Duration,
};

use futures_util::future::BoxFuture;
use hyper::{Request, Response, body::Bytes, header::RETRY_AFTER};
use instant_acme::{BodyWrapper, BytesResponse, Error, HttpClient};
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::{Body, Client};

use crate::support::{
    time::{DAY, Millis, SECOND, system_now},
    tls::http_client,
};

const CONNECT_WAIT: Duration = Duration::from_secs(10);
const ANSWER_WAIT: Duration = Duration::from_secs(30);
/// Let's Encrypt's longest limits count a week.
const LONGEST_ASKED_WAIT: Millis = 7 * DAY;

#[derive(Clone)]
pub(super) struct Transport {
    client: Client,
    /// From the `Retry-After` of a refusal, which the library doesn't pass on.
    asked_wait: Arc<AtomicI64>,
}

impl Transport {
    pub(super) async fn new() -> anyhow::Result<Transport> {
        let builder = tokio::task::spawn_blocking(http_client).await??;
        let client = builder.connect_timeout(CONNECT_WAIT).timeout(ANSWER_WAIT).build()?;
        Ok(Transport { client, asked_wait: Arc::default() })
    }

    /// How long the authority has asked to be left alone.
    pub(super) fn asked_wait(&self) -> Millis {
        self.asked_wait.load(Relaxed)
    }

    async fn send(self, request: Request<BodyWrapper<Bytes>>) -> reqwest::Result<BytesResponse> {
        let response = self.client.execute(request.map(Body::wrap).try_into()?).await?;
        let wait = response.headers().get(RETRY_AFTER).and_then(|wait| parse_wait(wait.to_str().ok()?));
        if let Some(wait) = wait.filter(|_| !response.status().is_success()) {
            self.asked_wait.store(wait.clamp(0, LONGEST_ASKED_WAIT), Relaxed);
        }
        Ok(Response::<Body>::from(response).into())
    }
}

/// Seconds, or a date.
fn parse_wait(text: &str) -> Option<Millis> {
    match text.parse::<Millis>() {
        Ok(seconds) => Some(seconds.saturating_mul(SECOND)),
        Err(_) => Some(DateTimeParser::new().parse_timestamp(text).ok()?.as_millisecond() - system_now()),
    }
}

impl HttpClient for Transport {
    fn request(&self, request: Request<BodyWrapper<Bytes>>) -> BoxFuture<'static, Result<BytesResponse, Error>> {
        let sending = self.clone().send(request);
        Box::pin(async { sending.await.map_err(|error| Error::Other(error.into())) })
    }
}
