//! Backups on a schedule, and for an administrator to download.

mod download;
mod folder;
mod placing;
mod schedule;

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use serde_json::json;
use tokio::{
    sync::{Mutex, OnceCell, watch},
    time::timeout,
};

use self::folder::Folder;
use crate::{
    config::BackupOptions,
    domain::staff::Actor,
    store::{FailedBackup, Store, StoreError},
    support::{metrics::BackupMetrics, time::SECOND},
    wire::{AuditAction, Backup, BackupFailure, BackupStatus, Code, Problem},
};

/// How long "Back up now" waits for its backup, before it answers that one is running.
const ANSWER_WITHIN: Duration = Duration::from_secs(5);

pub(crate) struct Backups {
    store: Store,
    options: BackupOptions,
    metrics: BackupMetrics,
    tag: OnceCell<String>,
    state: watch::Sender<State>,
    /// This node takes one backup at a time.
    turn: Mutex<()>,
}

#[derive(Default)]
struct State {
    /// Who has asked for a backup that has yet to begin.
    asked_by: Vec<Actor>,
    is_running: bool,
    failure: Option<FailedBackup>,
}

impl State {
    fn is_busy(&self) -> bool {
        self.is_running || !self.asked_by.is_empty()
    }
}

impl Backups {
    pub(crate) fn new(store: Store, options: BackupOptions, metrics: BackupMetrics) -> Arc<Backups> {
        let state = watch::Sender::new(State::default());
        Arc::new(Backups { store, options, metrics, tag: OnceCell::new(), state, turn: Mutex::new(()) })
    }

    pub(crate) async fn status(&self) -> Result<BackupStatus, Problem> {
        // Before the list, which is then at least as new.
        let (running, mut failure) = {
            let state = self.state.borrow();
            (state.is_busy(), state.failure.clone())
        };
        if failure.is_none() && self.store.is_shared() {
            failure = self.store.shared_backup_failure().await?;
        }
        let date = |at| self.store.calendar().timestamp(at);
        Ok(BackupStatus {
            scheduled: self.options.folder().is_some(),
            every_s: (self.options.backup_every / SECOND) as u32,
            kept: self.options.backups_kept,
            backups: self.list().await?,
            running,
            failure: failure.map(|FailedBackup { at, detail }| BackupFailure { at: date(at), detail }),
        })
    }

    /// The backup goes on if the caller hangs up.
    pub(crate) async fn back_up_now(&self, actor: Actor) -> Result<BackupStatus, Problem> {
        if self.options.folder().is_none() {
            return Err(Code::BadRequest
                .because("the server was started without --backups, so it has nowhere to keep one")
                .with_cause("no_backup_folder"));
        }
        self.state.send_modify(|state| add_once(&mut state.asked_by, actor));
        timeout(ANSWER_WITHIN, self.wait_until(|state| !state.is_busy())).await.ok();
        self.status().await
    }

    async fn wait_until(&self, condition: fn(&State) -> bool) {
        self.state.subscribe().wait_for(condition).await.ok();
    }

    fn date_now(&self) -> Timestamp {
        self.store.calendar().timestamp(self.store.now())
    }

    /// None without `--backups`.
    async fn folder(&self) -> Result<Option<Folder>, StoreError> {
        let Some(path) = self.options.folder() else { return Ok(None) };
        let tag = self.tag.get_or_try_init(|| self.store.backup_tag()).await?;
        Ok(Some(Folder { path, tag: tag.clone() }))
    }

    /// Empty if the folder can't be read, which the schedule reports as a failure.
    async fn list(&self) -> Result<Vec<Backup>, StoreError> {
        let Some(folder) = self.folder().await? else { return Ok(Vec::new()) };
        Ok(folder.list().await.unwrap_or_default())
    }

    async fn audit(&self, actor: Actor, action: AuditAction, name: &str) -> Result<(), StoreError> {
        let mut tx = self.store.begin().await?;
        tx.audit(actor, action, None, json!({"name": name}), self.store.now()).await?;
        tx.commit().await
    }
}

fn add_once(actors: &mut Vec<Actor>, actor: Actor) {
    if actors.iter().all(|other| other.player != actor.player) {
        actors.push(actor);
    }
}
