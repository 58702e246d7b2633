//! One player's browser, and what its pages ask for over HTTP.

use std::{
    collections::BTreeSet,
    sync::{Arc, OnceLock},
};

use anyhow::ensure;
use futures_util::{FutureExt, future::try_join_all};
use hyper::{Method, Request, header};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};
use uuid::Uuid;

use super::{
    connections::{Answer, Connections},
    link::Link,
    mix::Mix,
    page_files::{self, OfflineList},
    shares::Share,
    tally::Counted,
};
use crate::{cli::bench::request_kind::Kind, wire::Session};

/// As the service worker has it.
const PARALLEL_DOWNLOADS: usize = 4;

pub(super) struct Browser {
    pub mix: Arc<Mix>,
    pub link: Link,
    pub connections: Connections,
    session: OnceLock<Session>,
}

/// A room, a line of chat or a tournament.
#[derive(Deserialize)]
struct Created {
    id: Uuid,
}

impl Browser {
    /// It is nobody's, and has no connection and no TLS session.
    pub(super) fn new(mix: &Arc<Mix>) -> Arc<Browser> {
        let link = mix.network.link();
        Arc::new(Browser { mix: Arc::clone(mix), link, connections: Connections::new(), session: OnceLock::new() })
    }

    pub(super) fn token(&self) -> Option<&str> {
        self.session.get().map(|session| session.token.as_str())
    }

    /// Nil while it is nobody's.
    pub(super) fn player(&self) -> Uuid {
        self.session.get().map_or(Uuid::nil(), |session| session.player.id)
    }

    /// `path` begins with the base path.
    async fn fetch(&self, method: Method, path: &str, body: Option<Value>) -> anyhow::Result<Answer> {
        let site = &self.link.site;
        let mut request = Request::builder().method(&method).uri(path).header(header::HOST, site.host());
        request = request.header(header::ACCEPT_ENCODING, "gzip, deflate, br").header(header::ACCEPT_LANGUAGE, "en");
        if let Some(token) = self.token().filter(|_| path.contains("/api/")) {
            request = request.header(header::AUTHORIZATION, format!("Bearer {token}"));
        }
        if body.is_some() {
            request = request.header(header::CONTENT_TYPE, "application/json").header(header::ORIGIN, &site.origin);
        }
        if method == Method::POST {
            request = request.header("idempotency-key", Uuid::new_v4().to_string());
        }
        let request = request.body(body.map(|body| body.to_string()).unwrap_or_default())?;
        self.connections.send(&self.link, &self.mix.run.metrics, request).boxed().await
    }

    /// `path` lies under the base path.
    async fn read(&self, path: &str) -> anyhow::Result<Answer> {
        self.fetch(Method::GET, &format!("{}{path}", self.link.site.base_path), None).await
    }

    /// `path` lies under the API's.
    async fn write(&self, method: Method, path: &str, body: Value) -> anyhow::Result<Answer> {
        self.fetch(method, &format!("{}/api/v1{path}", self.link.site.base_path), Some(body)).await
    }

    /// Reads from the API, all at once.
    pub(super) async fn get(&self, kind: Kind, due: Instant, paths: &[&str]) -> Result<(), Counted> {
        let paths = Vec::from_iter(paths.iter().map(|path| format!("/api/v1{path}")));
        let reads = Vec::from_iter(paths.iter().map(|path| self.mix.timed(kind, due, self.read(path))));
        try_join_all(reads).await.map(drop)
    }

    async fn put(&self, kind: Kind, path: &str, body: Value) -> Result<(), Counted> {
        self.mix.timed(kind, Instant::now(), self.write(Method::PUT, path, body)).await.map(drop)
    }

    pub(super) async fn post(&self, kind: Kind, path: &str, body: Value) -> Result<(), Counted> {
        self.mix.timed(kind, Instant::now(), self.write(Method::POST, path, body)).await.map(drop)
    }

    async fn post_for<T: DeserializeOwned>(
        &self,
        kind: Kind,
        due: Instant,
        path: &str,
        body: Value,
    ) -> Result<T, Counted> {
        self.mix.timed(kind, due, async { self.write(Method::POST, path, body).await?.json::<T>() }).await
    }

    /// Gives the id of what was created.
    pub(super) async fn create(&self, kind: Kind, due: Instant, path: &str, body: Value) -> Result<Uuid, Counted> {
        Ok(self.post_for::<Created>(kind, due, path, body).await?.id)
    }

    pub(super) async fn become_guest(&self) -> Result<(), Counted> {
        let session: Session = self.post_for(Kind::Guest, Instant::now(), "/guests", json!({})).await?;
        self.session.get_or_init(|| session);
        Ok(())
    }

    /// False if there is no push service, or the server won't use it. The player goes on without pushes then.
    pub(super) async fn subscribe(&self) -> bool {
        let Some(pushes) = &self.mix.pushes else { return false };
        self.put(Kind::Subscription, "/me/push", pushes.subscription(self.player())).await.is_ok()
    }

    pub(super) async fn sync_cookie(&self) -> Result<(), Counted> {
        let held = json!({"current": self.token(), "tokens": Vec::from_iter(self.token()), "signed_out": []});
        self.put(Kind::Cookie, "/cookie", held).await
    }

    /// A return visit: the page's files are in the cache.
    pub(super) async fn load_page(&self, due: Instant, path: &str) -> Result<(), Counted> {
        self.mix.timed(Kind::Page, due, self.read(path)).await.map(drop)
    }

    /// Gives the paths of the files, which are now in the cache.
    pub(super) async fn load_page_and_files(&self, due: Instant, path: &str) -> Result<BTreeSet<String>, Counted> {
        let read_html = async {
            let files = page_files::named_in(&self.read(path).await?.text()?);
            ensure!(!files.is_empty(), "the page names no files");
            anyhow::Ok(files)
        };
        let files = self.mix.timed(Kind::Page, due, read_html).await?;
        try_join_all(Vec::from_iter(files.iter().map(|file| self.download(Kind::File, file)))).await?;
        Ok(files)
    }

    async fn download(&self, kind: Kind, path: &str) -> Result<(), Counted> {
        self.mix.timed(kind, Instant::now(), self.fetch(Method::GET, path, None)).await.map(drop)
    }

    async fn download_offline_files(&self, paths: &[String]) -> Result<(), Counted> {
        for path in paths {
            self.download(Kind::OfflineFile, path).await?;
        }
        Ok(())
    }

    /// What the service worker does a little after each page has loaded. After a first visit, it fetches every file
    /// that is not `cached`.
    pub(super) async fn keep_offline_copy(self: Arc<Self>, cached: Option<BTreeSet<String>>) -> Result<(), Counted> {
        let due = Instant::now() + self.mix.run.interval.mul_f64(1.5);
        sleep_until(due).await;
        self.mix.timed(Kind::OfflineCheck, due, self.read("/worker.js")).await?;
        let find_missing = async {
            let list = self.read("/offline.json").await?;
            let Some(cached) = &cached else { return anyhow::Ok(Vec::new()) };
            let wanted = list.json::<OfflineList>()?.paths(&self.link.site.base_path);
            Ok(Vec::from_iter(wanted.difference(cached).cloned()))
        };
        let missing = self.mix.timed(Kind::OfflineCheck, Instant::now(), find_missing).await?;
        let queues = missing.chunks(missing.len().div_ceil(PARALLEL_DOWNLOADS).max(1));
        let downloads = Vec::from_iter(queues.map(|queue| self.download_offline_files(queue)));
        try_join_all(downloads).await.map(drop)
    }

    /// The player's own games come by the inbox.
    pub(super) async fn show_home(self: &Arc<Self>, due: Instant) -> Result<(), Counted> {
        if self.mix.shares.is_due(Share::History) {
            self.mix.spawn(Arc::clone(self).show_history(due));
        }
        let lists = ["/games", "/rooms?free_play=false&limit=12", "/me/opponents", "/me/tournaments"];
        self.get(Kind::HomeList, due, &lists).await
    }

    async fn show_history(self: Arc<Self>, due: Instant) -> Result<(), Counted> {
        let player = self.player();
        let (totals, matches) = (format!("/players/{player}/totals"), format!("/matches?player={player}"));
        self.get(Kind::HistoryList, due, &["/me/tournaments", &totals, &matches]).await?;
        self.get(Kind::HistoryList, Instant::now(), &[&format!("/players/{player}/opponents")]).await
    }

    pub(super) async fn show_replay(self: Arc<Self>, due: Instant, id: Uuid) -> Result<(), Counted> {
        self.get(Kind::Match, due, &[&format!("/matches/{id}")]).await?;
        self.get(Kind::Replay, Instant::now(), &[&format!("/matches/{id}/positions"), "/site"]).await?;
        if self.mix.shares.is_due(Share::Review) {
            self.get(Kind::Review, Instant::now(), &[&format!("/matches/{id}/review?wait_ms=2000")]).await?;
        }
        Ok(())
    }

    pub(super) async fn load_chat(&self, room: Uuid) -> Result<(), Counted> {
        self.get(Kind::ChatHistory, Instant::now(), &[&format!("/rooms/{room}/chat"), "/me/blocks"]).await
    }

    /// Writes a line, which the opponent's page marks as read.
    pub(super) async fn chat(self: Arc<Self>, due: Instant, room: Uuid, opponent: Arc<Browser>) -> Result<(), Counted> {
        sleep_until(due).await;
        let path = format!("/rooms/{room}/chat");
        let line = self.create(Kind::ChatLine, due, &path, json!({"text": "I didn't see that coming!"})).await?;
        opponent.put(Kind::ReadMark, &format!("{path}/read"), json!({"line": line})).await
    }
}
