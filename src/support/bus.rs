//! Hints between nodes, over NATS. Any of them may be lost, so whatever uses them also looks at the database now and
//! then. With one node there is no bus, and these calls do nothing.

use std::time::Duration;

use anyhow::anyhow;
use async_nats::{Client, ConnectOptions, Event, ServerAddr};
use futures_util::{StreamExt, stream::BoxStream};
use serde::{Serialize, de::DeserializeOwned};
use tokio::sync::mpsc;

/// The hints that may wait to be sent. More are dropped.
const QUEUE: usize = 16_384;
const RECONNECT_AFTER: Duration = Duration::from_millis(250);
const PING_EVERY: Duration = Duration::from_secs(5);

#[derive(Clone, Default)]
pub(crate) struct Bus(Option<Link>);

#[derive(Clone)]
struct Link {
    client: Client,
    queue: mpsc::Sender<(&'static str, Vec<u8>)>,
}

fn subject(topic: &str) -> String {
    format!("melonpit.{topic}")
}

/// The NATS client calls this before its first attempt too, which must not wait.
fn pause_before(attempt: usize) -> Duration {
    if attempt > 1 { RECONNECT_AFTER } else { Duration::ZERO }
}

impl Bus {
    /// Doesn't wait for NATS, which may come and go.
    pub(crate) async fn connect(urls: Option<&str>, is_database_shared: bool) -> anyhow::Result<Bus> {
        let Some(urls) = urls.map(str::trim).filter(|urls| !urls.is_empty()) else {
            return Ok(Bus(None));
        };
        anyhow::ensure!(is_database_shared, "--nats needs a Postgres database: a SQLite file has only one server");
        // The URL may hold a password, so it is never repeated.
        let servers = urls.split(',').map(|url| url.trim().parse()).collect::<Result<Vec<ServerAddr>, _>>();
        let servers = servers.map_err(|_| anyhow!("--nats must be a URL such as nats://127.0.0.1:4222"))?;
        let decoded = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        let options = match (servers[0].username().map(decoded), servers[0].password().map(decoded)) {
            (Some(user), Some(password)) => ConnectOptions::with_user_and_password(user, password),
            (Some(token), None) => ConnectOptions::with_token(token),
            (None, _) => ConnectOptions::new(),
        };
        let options = options.name("melonpit").no_echo().retry_on_initial_connect().ping_interval(PING_EVERY);
        let options = options.reconnect_delay_callback(pause_before).event_callback(|event| async move {
            match event {
                Event::Connected => tracing::info!("connected to NATS"),
                Event::Disconnected => tracing::warn!("NATS is gone; games go on, but other nodes' moves come later"),
                _ => {}
            }
        });
        let client = options.connect(servers).await.map_err(|error| anyhow!("can't use NATS: {error}"))?;
        let (queue, mut hints) = mpsc::channel::<(&str, Vec<u8>)>(QUEUE);
        let sender = client.clone();
        tokio::spawn(async move {
            while let Some((topic, hint)) = hints.recv().await {
                sender.publish(subject(topic), hint.into()).await.ok();
            }
        });
        Ok(Bus(Some(Link { client, queue })))
    }

    pub(crate) fn exists(&self) -> bool {
        self.0.is_some()
    }

    /// Resolves if the task that publishes the hints ever ends.
    pub(crate) async fn stopped(self) {
        match self.0 {
            Some(link) => link.queue.closed().await,
            None => std::future::pending().await,
        }
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.0.as_ref().is_some_and(|link| link.client.connection_state() == async_nats::connection::State::Connected)
    }

    /// Tells the other nodes, without waiting. A hint that would arrive late is dropped.
    pub(crate) fn publish(&self, topic: &'static str, hint: &impl Serialize) {
        if let Some(link) = self.0.as_ref().filter(|_| self.is_connected()) {
            link.queue.try_send((topic, serde_json::to_vec(hint).expect("a hint is plain data"))).ok();
        }
    }

    /// What other nodes publish. It never ends, and skips hints that it can't read, as those of a newer node.
    pub(crate) fn subscribe<T: DeserializeOwned + Send + 'static>(&self, topic: &'static str) -> BoxStream<'static, T> {
        let client = self.0.as_ref().map(|link| link.client.clone());
        let subscriber = futures_util::stream::once(async move { client?.subscribe(subject(topic)).await.ok() });
        let messages = subscriber.filter_map(std::future::ready).flatten();
        let hints = messages.filter_map(|message| std::future::ready(serde_json::from_slice(&message.payload).ok()));
        hints.chain(futures_util::stream::pending()).boxed()
    }
}
