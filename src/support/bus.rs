//! Hints between nodes, over NATS. Any of them may be lost, so whatever uses them also looks at the database now and
//! then. With one node there is no bus, and these calls do nothing.

use std::{sync::Arc, time::Duration};

use anyhow::anyhow;
use async_nats::{Client, ConnectOptions, Event, ServerAddr};
use futures_util::{StreamExt, stream::BoxStream};
use serde::{Serialize, de::DeserializeOwned};
use tokio::sync::mpsc;

use super::bus_monitor::{Monitor, is_open};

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
    monitor: Arc<Monitor>,
}

fn subject(topic: &str) -> String {
    format!("melonpit.{topic}")
}

/// The NATS client calls this before its first attempt too, which must not wait.
fn pause_before(attempt: usize) -> Duration {
    if attempt > 1 { RECONNECT_AFTER } else { Duration::ZERO }
}

/// Takes the credentials from the URL.
fn sign_in(server: &ServerAddr) -> ConnectOptions {
    let decoded = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let options = match (server.username().map(decoded), server.password().map(decoded)) {
        (Some(user), Some(password)) => ConnectOptions::with_user_and_password(user, password),
        (Some(token), None) => ConnectOptions::with_token(token),
        (None, _) => ConnectOptions::new(),
    };
    options.name("melonpit")
}

/// A client that keeps trying to connect, for as long as it lives.
async fn lasting_client(servers: &[ServerAddr], monitor: Arc<Monitor>) -> anyhow::Result<Client> {
    let options = sign_in(&servers[0]).no_echo().retry_on_initial_connect().ping_interval(PING_EVERY);
    let options = options.reconnect_delay_callback(pause_before).event_callback(move |event| {
        if let Event::ServerError(error) = event {
            monitor.warn_once(format!("NATS refuses this node ({error})"));
        }
        std::future::ready(())
    });
    options.connect(servers).await.map_err(|error| anyhow!("can't use NATS: {error}"))
}

async fn try_to_connect(servers: &[ServerAddr]) -> Result<(), String> {
    sign_in(&servers[0]).connect(servers).await.map(drop).map_err(|error| {
        let places = Vec::from_iter(servers.iter().map(|server| format!("{}:{}", server.host(), server.port())));
        format!("can't connect to NATS at {} ({error})", places.join(", "))
    })
}

async fn publish_each(client: &Client, mut hints: mpsc::Receiver<(&str, Vec<u8>)>) {
    while let Some((topic, hint)) = hints.recv().await {
        client.publish(subject(topic), hint.into()).await.ok();
    }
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
        let monitor = Arc::new(Monitor::new());
        let client = lasting_client(&servers, monitor.clone()).await?;
        let prober = lasting_client(&servers, monitor.clone()).await?;
        let (queue, hints) = mpsc::channel(QUEUE);
        let link = Link { client: client.clone(), queue, monitor: monitor.clone() };
        tokio::spawn(async move {
            tokio::select! {
                () = publish_each(&client, hints) => {}
                () = monitor.run(&client, &prober, || try_to_connect(&servers)) => {}
            }
        });
        Ok(Bus(Some(link)))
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

    /// Whether messages have lately got through, on every topic.
    pub(crate) fn is_connected(&self) -> bool {
        self.0.as_ref().is_some_and(|link| link.monitor.gets_through(&link.client))
    }

    /// Tells the other nodes, without waiting. A hint that would arrive late is dropped.
    pub(crate) fn publish(&self, topic: &'static str, hint: &impl Serialize) {
        if let Some(link) = self.0.as_ref().filter(|link| is_open(&link.client)) {
            link.queue.try_send((topic, serde_json::to_vec(hint).expect("a hint is plain data"))).ok();
        }
    }

    /// What other nodes publish. It never ends, and skips hints that it can't read, as those of a newer node.
    pub(crate) fn subscribe<T: DeserializeOwned + Send + 'static>(&self, topic: &'static str) -> BoxStream<'static, T> {
        let Some(Link { client, monitor, .. }) = self.0.clone() else { return futures_util::stream::pending().boxed() };
        monitor.add_subject(subject(topic));
        let subscriber = futures_util::stream::once(async move { client.subscribe(subject(topic)).await.ok() });
        let messages =
            subscriber.filter_map(std::future::ready).flatten().inspect(move |message| monitor.hear(message));
        let hints = messages.filter_map(|message| std::future::ready(serde_json::from_slice(&message.payload).ok()));
        hints.chain(futures_util::stream::pending()).boxed()
    }
}
