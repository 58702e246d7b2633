//! Takes a backup when the newest in the folder is old enough. Nothing else is remembered, so a restart changes nothing,
//! and nodes that share a folder share the schedule.

use std::{sync::Arc, time::Duration};

use tokio::time::timeout;

use super::{Backups, add_once, folder::Folder};
use crate::{
    domain::staff::Actor,
    store::FailedBackup,
    support::{
        background::BackgroundTasks,
        time::{MINUTE, Millis, SECOND},
    },
    wire::AuditAction,
};

/// The folder is looked at this often at least, since the machine may sleep and files may be deleted.
const LONGEST_WAIT: Millis = MINUTE;
const FIRST_RETRY: Millis = 5 * SECOND;
const LONGEST_RETRY: Millis = 15 * MINUTE;
/// A backup that is dated further ahead was taken by a wrong clock, and must not put off the next.
const MOST_AHEAD: Millis = 5 * SECOND;
const SHARE_FAILURE_EVERY: Millis = 5 * SECOND;

fn duration(millis: Millis) -> Duration {
    Duration::from_millis(millis.max(0) as u64)
}

/// What one node's schedule carries from each attempt to the next.
#[derive(Default)]
struct Attempts {
    has_made_folder: bool,
    /// Who has asked for the backup that is being tried.
    asked_by: Vec<Actor>,
    /// A backup was begun and has failed. A folder that was only out of reach owes none: it would displace a good one.
    owes_backup: bool,
    /// The last wait, while attempts fail.
    retry_after: Option<Millis>,
}

impl Backups {
    pub(crate) fn spawn_tasks(self: &Arc<Self>, tasks: &mut BackgroundTasks) {
        if self.options.folder().is_none() {
            return;
        }
        tasks.spawn("backups", self.clone().keep_backing_up());
        if self.store.is_shared() {
            tasks.spawn("backup failures", self.clone().keep_sharing_failure());
        }
    }

    async fn keep_backing_up(self: Arc<Self>) {
        let mut attempts = Attempts::default();
        loop {
            self.state.send_modify(|state| {
                state.is_running = !state.asked_by.is_empty();
                // A folder that has gone may be a disk that is not mounted, so only a person has it made again.
                attempts.has_made_folder &= state.asked_by.is_empty();
                state.asked_by.drain(..).for_each(|actor| add_once(&mut attempts.asked_by, actor));
            });
            let outcome = self.attempt(&mut attempts).await;
            let wait = self.report(outcome, &mut attempts);
            timeout(duration(wait), self.wait_until(|state| !state.asked_by.is_empty())).await.ok();
        }
    }

    /// Takes a backup if one is due, asked for or owed. Returns the time until the next is due.
    async fn attempt(&self, attempts: &mut Attempts) -> anyhow::Result<Millis> {
        let folder = self.folder().await.map_err(|error| anyhow::anyhow!("can't read the database: {error}"))?;
        let folder = folder.expect("there is a schedule only with a folder");
        if !attempts.has_made_folder {
            folder.create().await?;
            attempts.has_made_folder = true;
        }
        let is_forced = !attempts.asked_by.is_empty() || attempts.owes_backup;
        let due_in = self.next_due_in(&folder).await?;
        if due_in > 0 && !is_forced {
            return Ok(due_in);
        }

        self.state.send_modify(|state| state.is_running = true);
        attempts.owes_backup = true;
        let _own_turn = self.turn.lock().await;
        let turn = self.store.wait_for_backup_turn().await?;
        // Another node may have taken it meanwhile.
        if is_forced || self.next_due_in(&folder).await? <= 0 {
            let taken_at = self.date_now();
            let name = folder.add(turn.take().await?, taken_at, self.options.backups_kept).await?;
            tracing::info!("backed up to {}", folder.path.join(&name).display());
            self.metrics.taken.inc();
            for actor in std::mem::take(&mut attempts.asked_by) {
                if let Err(error) = self.audit(actor, AuditAction::TakeBackup, &name).await {
                    tracing::warn!(%error, "can't note who asked for a backup");
                }
            }
        }
        attempts.owes_backup = false;
        self.next_due_in(&folder).await
    }

    async fn next_due_in(&self, folder: &Folder) -> anyhow::Result<Millis> {
        let dates = folder.list().await?.into_iter().map(|backup| backup.taken_at.as_millisecond());
        let now = self.date_now().as_millisecond();
        let newest = dates.filter(|date| *date <= now + MOST_AHEAD).max();
        self.metrics.newest_at.set(newest.unwrap_or(0) / SECOND);
        Ok(newest.map_or(0, |newest| newest + self.options.backup_every - now))
    }

    /// Returns how long to wait.
    fn report(&self, outcome: anyhow::Result<Millis>, attempts: &mut Attempts) -> Millis {
        let (wait, failure) = match outcome {
            Ok(due_in) => {
                if attempts.retry_after.take().is_some() {
                    tracing::info!("backups work again");
                }
                (due_in.min(LONGEST_WAIT), None)
            }
            Err(error) => {
                let detail = format!("{error:#}");
                if attempts.retry_after.is_none() {
                    tracing::error!("a backup failed, and is tried again until it works: {detail}");
                }
                self.metrics.failed.inc();
                let wait = attempts.retry_after.map_or(FIRST_RETRY, |last| 2 * last);
                let wait = wait.min(LONGEST_RETRY).min(self.options.backup_every);
                attempts.retry_after = Some(wait);
                (wait, Some(FailedBackup { at: self.store.now(), detail }))
            }
        };
        self.metrics.is_failing.set(failure.is_some().into());
        self.state.send_modify(|state| {
            state.is_running = false;
            state.failure = failure;
        });
        wait
    }

    /// So that the admin page shows this node's failure, whichever node answers.
    async fn keep_sharing_failure(self: Arc<Self>) {
        let mut state = self.state.subscribe();
        let mut was_failing = false;
        loop {
            let failure = state.borrow_and_update().failure.clone();
            let is_failing = failure.is_some();
            if is_failing || was_failing {
                self.store.share_backup_failure(failure, self.store.now() + 3 * SHARE_FAILURE_EVERY).await.ok();
            }
            was_failing = is_failing;
            timeout(duration(SHARE_FAILURE_EVERY), state.changed()).await.ok();
        }
    }
}
