//! A server in this process, started from typed options.

use std::time::Duration;

use melonpit::{
    client::{Client, Code, Command},
    rules::{GameKind, Setup},
    server::{ChatMode, Config, Options, Organisers, Server},
};
use serde_json::json;

const HAS_VARIABLES: &str = "MELONPIT_TEST_HAS_VARIABLES";

/// Setting a variable beside other threads is unsound, so the test runs itself again in a process that has them.
#[tokio::test]
async fn options_read_no_variable() {
    if std::env::var_os(HAS_VARIABLES).is_none() {
        let folder = tempfile::tempdir().unwrap();
        let mut again = tokio::process::Command::new(std::env::current_exe().unwrap());
        again.args(["--exact", "library::options::options_read_no_variable"]).current_dir(folder.path());
        again.envs([(HAS_VARIABLES, "1"), ("MELONPIT_BASE_PATH", "/other"), ("MELONPIT_MEMBERS_ONLY", "1")]);
        again.envs([("MELONPIT_DATABASE", "first.db"), ("DATABASE_URL", "second.db")]);
        let output = again.output().await.unwrap();
        assert!(output.status.success(), "{output:?}");
        let made = ["melonpit.db", "first.db", "second.db"].map(|name| folder.path().join(name).exists());
        assert_eq!(made, [true, false, false]);
        return;
    }
    assert!(format!("{:?}", Config::from_flags(["--no-table-builds"]).unwrap()).contains("/other"));
    let options = Options::new().listen(([127, 0, 0, 1], 0)).no_table_builds(true).no_analysis(true);
    let server = Server::start(options.members_only(true).members_only(false).build().unwrap()).await.unwrap();
    let client = Client::new(&server.address().to_string()).unwrap();
    client.create_guest(None).await.unwrap();
    assert_eq!(client.analyse(&Setup::new(GameKind::Kalah), &[]).await.unwrap_err().code(), Some(Code::Forbidden));
    server.stop().await;
}

#[test]
fn options_are_checked_as_their_flags_are() {
    for (options, flag) in [
        (Options::new().base_path("/a b"), "--base-path=/a b"),
        (Options::new().table_seeds(21), "--table-seeds=21"),
        (Options::new().heartbeat(Duration::ZERO), "--heartbeat=0ms"),
        (Options::new().player_storage(-1.0), "--player-storage=-1"),
        (Options::new().trusted_proxies(&["127.0.0.1", "proxy"]), "--trusted-proxies=127.0.0.1,proxy"),
    ] {
        assert_eq!(options.build().unwrap_err().to_string(), Config::from_flags([flag]).unwrap_err().to_string());
    }
    let year = Duration::from_secs(365 * 24 * 3600);
    let organisers = [Organisers::Anyone, Organisers::Accounts, Organisers::Appointed];
    for (who, chat) in organisers.into_iter().zip([ChatMode::On, ChatMode::Phrases, ChatMode::Off]) {
        Options::new().organisers(who).chat(chat).expire_games(year).allowed_origins(&[]).build().unwrap();
    }
}

#[test]
fn debug_shows_no_token_or_password() {
    let options = Options::new().database("postgres://a:secret@localhost/b").nats(&["nats://a:secret@localhost"]);
    let join: Command = serde_json::from_value(json!({"type": "join", "token": "mp_secret"})).unwrap();
    let player = json!({"id": uuid::Uuid::nil(), "name": "Ana"});
    let session = json!({"token": "mp_secret", "device_key": "secret", "player": player});
    let session: melonpit::client::Session = serde_json::from_value(session).unwrap();
    let shown = format!("{options:?} {:?} {join:?} {session:?}", options.build().unwrap());
    assert!(shown.contains("Ana") && shown.contains("database") && !shown.contains("secret"), "{shown}");
}
