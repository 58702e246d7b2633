//! Hands a backup to an administrator.

use std::fs::File;

use super::{Backups, folder::file_name};
use crate::{
    domain::staff::Actor,
    support::files::in_background,
    wire::{AuditAction, Code, Problem},
};

/// The name that asks for a backup which is taken now, and not kept.
const NEW: &str = "new";

pub(crate) struct BackupFile {
    pub name: String,
    pub file: tokio::fs::File,
    pub bytes: u64,
}

fn no_such_backup() -> Problem {
    Code::NotFound.because("there is no such backup: a newer one may have taken its place").with_cause("no_such_backup")
}

impl Backups {
    /// A name is only ever looked for in the folder's list, so none can lead out of the folder.
    pub(crate) async fn check_exists(&self, name: &str) -> Result<(), Problem> {
        let exists = name == NEW || self.list().await?.iter().any(|backup| backup.name == name);
        exists.then_some(()).ok_or_else(no_such_backup)
    }

    pub(crate) async fn download(&self, actor: Actor, name: &str) -> Result<BackupFile, Problem> {
        let opened = match name {
            NEW => self.open_new().await.map_err(|error| {
                tracing::error!("a backup for downloading failed: {error:#}");
                Code::Unavailable.because(format!("can't take a backup: {error:#}"))
            })?,
            _ => self.open_kept(name).await?,
        };
        self.audit(actor, AuditAction::DownloadBackup, &opened.name).await?;
        Ok(opened)
    }

    async fn open_kept(&self, name: &str) -> Result<BackupFile, Problem> {
        self.check_exists(name).await?;
        let path = self.options.folder().ok_or_else(no_such_backup)?.join(name);
        let name = name.to_owned();
        let opened = in_background(move || BackupFile::new(name, File::open(path)?)).await;
        opened.map_err(|error| Code::Unavailable.because(format!("can't read the backup: {error}")))
    }

    async fn open_new(&self) -> anyhow::Result<BackupFile> {
        let _own_turn = self.turn.lock().await;
        let turn = self.store.wait_for_backup_turn().await?;
        let name = file_name(self.date_now(), &self.store.backup_tag().await?);
        let draft = turn.take().await?;
        // The open file outlasts its name, and so a crash leaves nothing behind.
        Ok(in_background(move || BackupFile::new(name, File::open(draft.path())?)).await?)
    }
}

impl BackupFile {
    fn new(name: String, file: File) -> std::io::Result<BackupFile> {
        Ok(BackupFile { name, bytes: file.metadata()?.len(), file: file.into() })
    }
}
