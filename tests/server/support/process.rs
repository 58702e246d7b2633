use std::{
    net::SocketAddr,
    path::PathBuf,
    process::{ExitStatus, Output, Stdio},
};

use tokio::{
    io::{AsyncBufReadExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
    time::timeout,
};

use super::{Database, PATIENCE, system};

/// The program, with no variable set but those that the system needs.
pub fn melonpit() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_melonpit"));
    command.env_clear().stdin(Stdio::null()).kill_on_drop(true);
    system::prepare(&mut command);
    command
}

/// An address on which no other test can take a port while its owner restarts.
pub fn own_loopback() -> std::net::Ipv4Addr {
    let [a, b] = rand::random::<[u8; 2]>();
    if cfg!(target_os = "linux") { [127, a.max(1), b, 1] } else { [127, 0, 0, 1] }.into()
}

/// A server process, which is killed when this is dropped. It keeps its address across restarts.
pub struct Server {
    pub address: SocketAddr,
    /// With any base path.
    pub url: String,
    pub database: Database,
    pub(super) http: reqwest::Client,
    flags: Vec<String>,
    variables: Vec<(String, String)>,
    log: PathBuf,
    child: Option<Child>,
    output: Option<Lines<BufReader<ChildStdout>>>,
}

impl Server {
    pub async fn start(database: &Database) -> Server {
        Server::start_with(database, &[]).await
    }

    pub async fn start_with(database: &Database, flags: &[&str]) -> Server {
        Server::start_in(database, flags, &[]).await
    }

    pub async fn start_in(database: &Database, flags: &[&str], variables: &[(&str, &str)]) -> Server {
        #[allow(deprecated, reason = "the tests use no TLS, but reqwest needs a provider")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let mut server = Server {
            address: (own_loopback(), 0).into(),
            url: String::new(),
            database: database.clone(),
            http: plain_http(),
            flags: flags.iter().map(|flag| flag.to_string()).collect(),
            variables: variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect(),
            log: database.path(&format!("{}.log", uuid::Uuid::new_v4())),
            child: None,
            output: None,
        };
        server.restart().await;
        server
    }

    /// Kills it if it runs, and starts it again.
    pub async fn restart(&mut self) {
        self.kill().await;
        let log = std::fs::File::options().create(true).append(true).open(&self.log).unwrap();
        let mut command = melonpit();
        command
            .args(["serve", "--listen", &self.address.to_string(), "--database", &self.database.url])
            .args(&self.flags);
        // A debug build would take minutes over the full tables, so only a test that limits them has any built.
        if !self.flags.iter().any(|flag| flag == "--table-pieces" || flag == "--table-seeds") {
            command.env("MELONPIT_NO_TABLE_BUILDS", "1");
        }
        command.envs(self.variables.clone());
        let mut child = command.current_dir(self.database.path("")).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let line = timeout(PATIENCE, lines.next_line()).await.unwrap().unwrap();
        let line = line.unwrap_or_else(|| panic!("the server didn't start: {}", self.log()));
        self.url = line.strip_prefix("Melonpit is listening on ").unwrap().to_owned();
        self.address = self.url.split('/').nth(2).unwrap().parse().unwrap();
        (self.child, self.http) = (Some(child), plain_http());
        self.output = Some(lines);
    }

    /// The next line of standard output after the first. None once the server has ended.
    pub async fn printed_line(&mut self) -> Option<String> {
        timeout(PATIENCE, self.output.as_mut().unwrap().next_line()).await.unwrap().unwrap()
    }

    /// SIGKILL.
    pub async fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            child.kill().await.unwrap();
        }
    }

    /// SIGTERM. On Windows it kills, so a test of a clean stop is only for Unix.
    pub async fn terminate(&mut self) -> ExitStatus {
        system::ask_to_stop(self.pid());
        self.exit_status().await
    }

    /// Waits for it to end.
    pub async fn exit_status(&mut self) -> ExitStatus {
        timeout(PATIENCE, self.child.take().unwrap().wait()).await.unwrap().unwrap()
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        system::signal(self.pid(), signal);
    }

    pub fn client(&self) -> reqwest::Client {
        self.http.clone()
    }

    pub fn pid(&self) -> u32 {
        self.child.as_ref().unwrap().id().unwrap()
    }

    /// All that it has written to standard error, in every life.
    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    /// The log so far, which then starts afresh: a panic in it no longer fails the test.
    pub fn take_log(&self) -> String {
        let log = self.log();
        std::fs::write(&self.log, "").unwrap();
        log
    }

    /// Runs a host's command, such as `check`, on this server's database.
    pub async fn command(&self, arguments: &[&str]) -> Output {
        let output = melonpit().args(arguments).env("MELONPIT_DATABASE", &self.database.url).output();
        timeout(PATIENCE, output).await.unwrap().unwrap()
    }
}

/// With no certificates to load, which would take longer than most tests.
fn plain_http() -> reqwest::Client {
    let builder = reqwest::Client::builder().no_proxy().tls_certs_only([]).redirect(reqwest::redirect::Policy::none());
    builder.pool_idle_timeout(std::time::Duration::from_secs(5)).timeout(PATIENCE).build().unwrap()
}

impl Drop for Server {
    fn drop(&mut self) {
        let log = self.log();
        if std::thread::panicking() {
            eprintln!("--- the server's log ---\n{log}");
        } else {
            assert!(!log.contains("panicked at"), "{log}");
        }
    }
}
