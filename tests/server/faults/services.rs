//! Services of a test's own, which it may stop, fill or cut off.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::{Arc, Mutex},
};

use tempfile::TempDir;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    task::JoinSet,
};

use crate::support::{Database, eventually, own_loopback, pause, system};

fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {output:?}");
}

pub fn free_address() -> std::net::SocketAddr {
    std::net::TcpListener::bind((own_loopback(), 0)).unwrap().local_addr().unwrap()
}

/// Postgres refuses to run as root.
pub fn give_to_postgres(path: &Path) {
    if system::is_root() {
        run(Command::new("chown").arg("postgres").arg(path));
    }
}

pub struct Postgres {
    pub database: Database,
    folder: TempDir,
    options: String,
    variables: Vec<String>,
}

impl Postgres {
    pub async fn start() -> Postgres {
        Postgres::start_in(&[]).await
    }

    pub async fn start_in(variables: &[(&str, &str)]) -> Postgres {
        let (address, folder) = (free_address(), TempDir::new().unwrap());
        give_to_postgres(folder.path());
        let database = Database::sqlite().at(&format!("postgres://postgres@{address}/postgres?sslmode=disable"));
        let options = format!("-h {} -p {} -k ''", address.ip(), address.port());
        let variables = variables.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let postgres = Postgres { database, folder, options, variables };
        run(postgres.program("initdb").args([
            "--username",
            "postgres",
            "--auth",
            "trust",
            "--encoding",
            "UTF8",
            "--no-sync",
        ]));
        postgres.come_back().await;
        postgres
    }

    fn program(&self, name: &str) -> Command {
        let is_root = system::is_root();
        let mut command = Command::new(if is_root { "runuser" } else { "env" });
        command.args(["-u", "postgres", "--", "env"].into_iter().filter(|_| is_root));
        command.args(&self.variables).arg(name);
        command.current_dir(self.folder.path()).args(["--pgdata", "data"]);
        command
    }

    async fn control(&self, arguments: &[&str]) {
        let mut command = self.program("pg_ctl");
        command.args(["--wait", "--log", "log"]).args(arguments);
        tokio::task::spawn_blocking(move || run(&mut command)).await.unwrap();
    }

    /// With no checkpoint and no goodbye.
    pub async fn crash(&self) {
        self.control(&["stop", "--mode", "immediate"]).await;
    }

    pub async fn come_back(&self) {
        self.control(&["start", "--options", &self.options]).await;
    }

    /// A running standby that streams from this one.
    pub async fn start_replica(&self) -> Postgres {
        let (address, folder) = (free_address(), TempDir::new().unwrap());
        give_to_postgres(folder.path());
        let database = self.database.at(&format!("postgres://postgres@{address}/postgres?sslmode=disable"));
        let options = format!("-h {} -p {} -k ''", address.ip(), address.port());
        let replica = Postgres { database, folder, options, variables: Vec::new() };
        let mut copy = replica.program("pg_basebackup");
        copy.args(["--dbname", &self.database.url, "--write-recovery-conf", "--checkpoint", "fast", "--no-sync"]);
        tokio::task::spawn_blocking(move || run(&mut copy)).await.unwrap();
        replica.come_back().await;
        replica
    }

    /// For a standby. It keeps what it has, and gets nothing more.
    pub async fn stop(&self) {
        self.control(&["stop", "--mode", "fast"]).await;
    }

    /// The primary crashes, and this stopped standby is promoted at its address.
    pub async fn take_over_from(&mut self, primary: Postgres) {
        primary.crash().await;
        self.options.clone_from(&primary.options);
        self.database = primary.database.clone();
        self.come_back().await;
        self.control(&["promote"]).await;
    }

    /// A new database whose tables are on `disk`.
    pub async fn database_on(&self, disk: &SmallDisk) -> Database {
        let folder = disk.path().join("tables");
        std::fs::create_dir(&folder).unwrap();
        give_to_postgres(&folder);
        self.database.execute(&format!("CREATE TABLESPACE small LOCATION '{}'", folder.display())).await;
        self.database.execute("CREATE DATABASE games TABLESPACE small").await;
        self.database.at(&self.database.url.replace("/postgres?", "/games?"))
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.program("pg_ctl").args(["stop", "--mode", "immediate"]).output().ok();
    }
}

pub struct Nats {
    address: std::net::SocketAddr,
    process: Option<tokio::process::Child>,
}

impl Nats {
    pub async fn start() -> Nats {
        let mut nats = Nats { address: free_address(), process: None };
        nats.come_back().await;
        nats
    }

    pub fn url(&self) -> String {
        format!("nats://melonpit:pass%20word@{}", self.address)
    }

    pub async fn crash(&mut self) {
        self.process.take().unwrap().kill().await.unwrap();
    }

    pub async fn come_back(&mut self) {
        let mut command = tokio::process::Command::new("nats-server");
        command.args(["--addr", &self.address.ip().to_string(), "--port", &self.address.port().to_string()]);
        command.args(["--user", "melonpit", "--pass", "pass word"]).stderr(Stdio::null()).kill_on_drop(true);
        self.process = Some(command.spawn().expect("nats-server must be on PATH"));
        eventually("NATS", async || TcpStream::connect(self.address).await.ok()).await;
    }
}

/// A system clock that can be set, for the programs that are given its variables.
pub struct FakeClock {
    folder: TempDir,
    file: String,
    library: String,
}

impl FakeClock {
    /// This many seconds ahead.
    pub fn at(seconds: i64) -> FakeClock {
        let faked = Command::new("faketime").args(["-m", "-f", "+0", "printenv", "LD_PRELOAD"]).output().unwrap();
        let folder = TempDir::new().unwrap();
        give_to_postgres(folder.path());
        let file = folder.path().join("offset").display().to_string();
        let clock = FakeClock { folder, file, library: String::from_utf8(faked.stdout).unwrap().trim().to_owned() };
        clock.set(seconds);
        clock
    }

    pub fn set(&self, seconds: i64) {
        let next = self.folder.path().join("next");
        std::fs::write(&next, format!("{seconds:+}\n")).unwrap();
        std::fs::rename(next, &self.file).unwrap();
    }

    pub fn variables(&self) -> [(&str, &str); 4] {
        [
            ("LD_PRELOAD", &self.library),
            ("FAKETIME_TIMESTAMP_FILE", &self.file),
            ("FAKETIME_NO_CACHE", "1"),
            ("FAKETIME_DONT_FAKE_MONOTONIC", "1"),
        ]
    }
}

/// A real file system that is quick to fill. Mounting it takes root.
pub struct SmallDisk(TempDir);

impl SmallDisk {
    pub fn mount() -> SmallDisk {
        let disk = SmallDisk(TempDir::new().unwrap());
        run(Command::new("mount").args(["-t", "tmpfs", "-o", "size=48m", "tmpfs"]).arg(disk.path()));
        disk
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Returns the file that takes up all the room.
    pub fn fill(&self) -> PathBuf {
        let ballast = self.path().join("ballast");
        let error = std::io::copy(&mut std::io::repeat(0), &mut std::fs::File::create(&ballast).unwrap()).unwrap_err();
        assert_eq!(error.kind(), std::io::ErrorKind::StorageFull);
        ballast
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        Command::new("umount").arg("--lazy").arg(self.path()).output().ok();
    }
}

/// Stands before Postgres, and can hang up on whoever sends the next commit, which it still delivers.
pub struct CuttingProxy {
    pub database: Database,
    /// How long the next commit is held back, if it is to be cut.
    next_cut: Arc<Mutex<Option<u64>>>,
    _accepting: JoinSet<()>,
}

impl CuttingProxy {
    pub async fn before(database: &Database) -> CuttingProxy {
        let listener = TcpListener::bind((own_loopback(), 0)).await.unwrap();
        let url = reqwest::Url::parse(&database.url).unwrap();
        let upstream = format!("{}:{}", url.host_str().unwrap(), url.port().unwrap_or(5432));
        let own = database.url.replace(&upstream, &listener.local_addr().unwrap().to_string());
        let (next_cut, mut accepting) = (Arc::<Mutex<_>>::default(), JoinSet::new());
        let cuts = next_cut.clone();
        accepting.spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(relay(client, TcpStream::connect(&upstream).await.unwrap(), cuts.clone()));
            }
        });
        CuttingProxy { database: database.at(&format!("{own}?sslmode=disable")), next_cut, _accepting: accepting }
    }

    /// Returns once it has happened.
    pub async fn cut_a_commit(&self, held_back_ms: u64) {
        *self.next_cut.lock().unwrap() = Some(held_back_ms);
        eventually("a commit", async || self.next_cut.lock().unwrap().is_none().then_some(())).await;
    }
}

/// The end of a transaction, or moves, which usually commit in the statement that carries them.
fn is_commit(sent: &[u8]) -> bool {
    sent.ends_with(b"COMMIT\0")
        || [r#"[0,""#, r#"[1,""#].iter().any(|start| String::from_utf8_lossy(sent).contains(start))
}

async fn relay(mut client: TcpStream, mut postgres: TcpStream, next_cut: Arc<Mutex<Option<u64>>>) -> Option<()> {
    let (mut up, mut down) = (vec![0; 1 << 16], vec![0; 1 << 16]);
    client.set_nodelay(true).and(postgres.set_nodelay(true)).ok()?;
    loop {
        tokio::select! {
            read = postgres.read(&mut down) => client.write_all(&down[..read.ok().filter(|size| *size > 0)?]).await.ok()?,
            read = client.read(&mut up) => {
                let sent = &up[..read.ok().filter(|size| *size > 0)?];
                let cut = is_commit(sent).then(|| next_cut.lock().unwrap().take()).flatten();
                if let Some(held_back_ms) = cut {
                    // Postgres holds the rows' locks while it waits for the end: a Sync message, or the last of COMMIT.
                    let (start, end) = sent.split_at(sent.len() - 5);
                    postgres.write_all(start).await.ok()?;
                    drop(client);
                    pause(held_back_ms).await;
                    postgres.write_all(end).await.ok()?;
                    return postgres.read_u8().await.ok().map(drop);
                }
                postgres.write_all(sent).await.ok()?;
            }
        }
    }
}
