//! Moves a finished file into a folder in the place of an older one. Whoever lists or copies the folder meanwhile sees
//! only whole files, and never one too many.

use std::{
    fs,
    io::{self, ErrorKind},
    path::Path,
};

use crate::support::files::{copy_privately, sync_folder_of};

/// `displaced` stays until the new file is wholly on the folder's disk. `partial` is a name in the folder, for a copy
/// from another disk where a file can't be without a name.
pub(super) fn place(file: &Path, to: &Path, displaced: Option<&Path>, partial: &Path) -> io::Result<()> {
    match rename(file, to, displaced) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => copy(file, to, displaced, partial)?,
        renamed => renamed?,
    }
    sync_folder_of(to);
    Ok(())
}

fn rename(file: &Path, to: &Path, displaced: Option<&Path>) -> io::Result<()> {
    let Some(displaced) = displaced else { return fs::rename(file, to) };
    fs::rename(file, displaced)?;
    fs::rename(displaced, to)
}

fn copy(file: &Path, to: &Path, displaced: Option<&Path>, partial: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if let Ok(unnamed) = linux::create_unnamed_beside(to) {
        return linux::fill_and_name(unnamed, file, to, displaced);
    }
    let copied = copy_privately(file, partial).and_then(|()| rename(partial, to, displaced));
    copied.inspect_err(|_| drop(fs::remove_file(partial)))
}

#[cfg(target_os = "linux")]
mod linux {
    use std::{
        fs::{self, File},
        io,
        os::{fd::AsRawFd, unix::fs::OpenOptionsExt},
        path::{Path, PathBuf},
    };

    use rustix::fs::{AtFlags, CWD, OFlags, linkat};

    use crate::support::files::{folder_of, private_file};

    /// Fails on a network drive, or without `/proc`.
    pub(super) fn create_unnamed_beside(path: &Path) -> io::Result<File> {
        let file = private_file().custom_flags(OFlags::TMPFILE.bits() as i32).open(folder_of(path))?;
        fs::metadata(path_in_proc(&file)).map(|_| file)
    }

    pub(super) fn fill_and_name(mut unnamed: File, from: &Path, to: &Path, displaced: Option<&Path>) -> io::Result<()> {
        io::copy(&mut File::open(from)?, &mut unnamed)?;
        unnamed.sync_all()?;
        displaced.map(fs::remove_file).transpose()?;
        Ok(linkat(CWD, path_in_proc(&unnamed), CWD, to, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn path_in_proc(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}
