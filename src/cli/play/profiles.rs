//! The players that this machine remembers: one private file each, so that two terminals never write the same one.

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Context;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::screen::Screen;
use crate::{
    client::{Client, Code, Error, Player, Session},
    support::files::private_file,
};

/// Whether a closed site has refused, because the caller is no member.
pub(super) fn is_for_members(error: &Error) -> bool {
    let Error::Refused(problem) = error else { return false };
    matches!(problem.cause.as_deref(), Some("members_only" | "member_banned" | "needs_invitation"))
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Profile {
    server: String,
    saved_at: Timestamp,
    pub session: Session,
    #[serde(skip)]
    folder: PathBuf,
}

/// Tells other terminals on this machine that a player is in a room, for as long as it is held.
pub(super) struct RoomLock {
    path: PathBuf,
    _lock: File,
}

impl Drop for RoomLock {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

impl Profile {
    /// None if another terminal has this player in this room.
    pub(super) fn lock_room(&self, room: Uuid) -> Option<RoomLock> {
        let path = self.lock_path(room);
        let lock = File::create(&path).ok()?;
        lock.try_lock().ok()?;
        Some(RoomLock { path, _lock: lock })
    }

    fn is_in_room(&self, room: Uuid) -> bool {
        File::open(self.lock_path(room)).is_ok_and(|lock| lock.try_lock_shared().is_err())
    }

    fn lock_path(&self, room: Uuid) -> PathBuf {
        self.folder.join(format!("{}.{room}.lock", self.session.player.id))
    }
}

/// The profiles for one server, oldest first.
pub(super) struct Profiles {
    folder: PathBuf,
    client: Client,
    known: Vec<Profile>,
}

impl Profiles {
    pub(super) fn open(folder: Option<PathBuf>, client: &Client) -> anyhow::Result<Profiles> {
        let folder = folder.or_else(|| Some(dirs::config_dir()?.join("melonpit")));
        let folder = folder.context("there is no home folder to remember players in: name one with --profiles")?;
        let files = fs::create_dir_all(&folder).and_then(|()| fs::read_dir(&folder));
        let files = files.with_context(|| format!("can't keep players in {}", folder.display()))?;
        let mut known = Vec::new();
        for path in files.flatten().map(|file| file.path()).filter(|path| is_profile(path)) {
            let profile = read(&path).with_context(|| format!("can't read the player in {}", path.display()))?;
            if profile.server == server_key(client) {
                known.push(Profile { folder: folder.clone(), ..profile });
            }
        }
        known.sort_by_key(|profile| profile.saved_at);
        Ok(Profiles { folder, client: client.clone(), known })
    }

    /// Those with this name, in any letter case, or all of them.
    pub(super) fn named(&self, name: Option<&str>) -> Vec<&Profile> {
        let fold = |name: &str| name.trim().to_lowercase();
        let is_meant = |profile: &&Profile| name.is_none_or(|name| fold(name) == fold(&profile.session.player.name));
        self.known.iter().filter(is_meant).collect()
    }

    /// Reads as nobody, or on a closed site as the first remembered player who is a member.
    pub(super) async fn read<T>(&self, call: impl AsyncFn(Client) -> Result<T, Error>) -> Result<T, Error> {
        let mut answer = call(self.client.clone()).await;
        for profile in &self.known {
            if !answer.as_ref().is_err_and(is_for_members) {
                break;
            }
            answer = call(self.client.with_token(&profile.session.token)).await;
        }
        answer
    }

    /// Who plays: one who has a seat in the room, else the oldest, else a new guest. Unless a name is given,
    /// a player whom another terminal has in the room is passed over, so that two terminals make two players.
    pub(super) async fn choose(
        &mut self,
        name: Option<&str>,
        room: Option<(Uuid, &[Option<Player>; 2])>,
        screen: &Screen,
    ) -> anyhow::Result<Profile> {
        let mut candidates = self.named(name);
        if let Some((room, seated)) = room {
            candidates.retain(|profile| name.is_some() || !profile.is_in_room(room));
            candidates.sort_by_key(|profile| !seated.iter().flatten().any(|at| at.id == profile.session.player.id));
        }
        // A token that the server doesn't know is kept, since the server may be on another database for now.
        for &profile in &candidates {
            match self.client.with_token(&profile.session.token).me().await {
                Ok(_) => return Ok(profile.clone()),
                Err(error) if error.code() == Some(Code::Unauthorized) => {}
                Err(error) => return Err(error.into()),
            }
        }
        let forgotten = candidates.first().map(|profile| profile.session.player.name.clone());
        let guest = self.client.create_guest(name.or(forgotten.as_deref())).await?;
        if let Some(name) = &forgotten {
            screen.say(&format!("The server no longer knows {name}, so you start as a new guest."));
        }
        self.remember(guest)
    }

    pub(super) fn remember(&mut self, session: Session) -> anyhow::Result<Profile> {
        let path = self.folder.join(format!("{}.json", session.player.id));
        let server = server_key(&self.client);
        let folder = self.folder.clone();
        let profile = Profile { server, saved_at: Timestamp::now(), session, folder };
        write(&path, &profile).with_context(|| format!("can't save the player in {}", path.display()))?;
        self.known.retain(|known| known.session.player.id != profile.session.player.id);
        self.known.insert(0, profile.clone());
        Ok(profile)
    }
}

fn server_key(client: &Client) -> String {
    client.address().replace("://localhost:", "://127.0.0.1:")
}

fn is_profile(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".json"));
    name.is_some_and(|id| id.parse::<Uuid>().is_ok())
}

fn read(path: &Path) -> anyhow::Result<Profile> {
    Ok(serde_json::from_slice(&fs::read(path)?)?)
}

fn write(path: &Path, profile: &Profile) -> anyhow::Result<()> {
    let draft = path.with_extension("draft");
    let mut file = private_file().create(true).truncate(true).open(&draft)?;
    file.write_all(&serde_json::to_vec_pretty(profile)?)?;
    file.sync_all()?;
    Ok(fs::rename(draft, path)?)
}
