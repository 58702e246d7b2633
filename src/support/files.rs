//! Files that hold secrets, and must outlast a crash. On Windows they take the permissions of their folder.

use std::{
    fs::{self, DirBuilder, File, OpenOptions},
    io,
    path::{Path, PathBuf},
};

/// For writing. A file that it creates is for its owner alone.
pub(crate) fn private_file() -> OpenOptions {
    let mut options = File::options();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// With any folders above it that are missing. One that exists is left as it is.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Unlike `fs::copy`, it doesn't copy the permissions.
pub(crate) fn copy_privately(from: &Path, to: &Path) -> io::Result<()> {
    let mut original = File::open(from)?;
    let mut copy = private_file().create(true).truncate(true).open(to)?;
    io::copy(&mut original, &mut copy)?;
    copy.sync_all()
}

pub(crate) fn sync_file(path: &Path) -> io::Result<()> {
    // Windows syncs only a handle that may write.
    File::options().write(true).open(path)?.sync_all()
}

/// Renames a file, and flushes its new name to the disk.
pub(crate) fn rename_durably(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    sync_folder_of(to);
    Ok(())
}

/// Windows and some network drives can't, and lose no more by that than a file's latest name.
pub(crate) fn sync_folder_of(path: &Path) {
    File::open(folder_of(path)).and_then(|folder| folder.sync_all()).ok();
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `games.db` with `-wal` is `games.db-wal`.
pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Makes a file private if every user has some right to it, and says whether it did. Rights for a group alone are the
/// host's choice.
#[cfg(unix)]
pub(crate) fn make_private_if_public(path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::PermissionsExt;
    let mode = fs::metadata(path)?.permissions().mode();
    if mode & 0o007 == 0 {
        return Ok(false);
    }
    fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700)).map(|()| true)
}

#[cfg(not(unix))]
pub(crate) fn make_private_if_public(_: &Path) -> io::Result<bool> {
    Ok(false)
}

/// Only root can. Without this, a server could not read what `sudo` had made for it.
#[cfg(unix)]
pub(crate) fn give_to_owner_of(model: &Path, path: &Path) {
    use std::os::unix::fs::{MetadataExt, lchown};
    fs::metadata(model).and_then(|model| lchown(path, Some(model.uid()), Some(model.gid()))).ok();
}

#[cfg(not(unix))]
pub(crate) fn give_to_owner_of(_: &Path, _: &Path) {}

/// Runs work on files away from the threads that serve.
pub(crate) async fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    tokio::task::spawn_blocking(work).await?
}
