//! The server builds the solver's tables for itself, and goes on when it can't.

use std::{
    fs::{self, File},
    path::Path,
    process::Stdio,
};

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};

use super::{
    services::SmallDisk,
    tables::{analyse, level_8_moves, three_against_three},
};
use crate::{
    specs::Spec,
    support::{Database, Server, eventually_when_idle, melonpit},
};

/// With the folder's lock held, as by another build, no table can come until the test allows it.
fn try_lock(dir: &Path) -> Option<File> {
    fs::create_dir_all(dir).unwrap();
    Some(File::create(dir.join(".lock")).unwrap()).filter(|lock| lock.try_lock().is_ok())
}

fn files_in(dir: &Path) -> Vec<String> {
    let names = fs::read_dir(dir).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut names = Vec::from_iter(names.filter(|name| name != ".lock"));
    names.sort();
    names
}

/// It asks for a table, and is solved at once without it.
fn kalah_ending(capture: &str) -> Value {
    let position = json!({"pits": [[1, 0, 0, 1, 0, 0], [0, 1, 0, 0, 0, 1]], "stores": [20, 20]});
    json!({"game": "kalah", "rules": {"capture": capture}, "start": {"position": position, "seat": 0}})
}

async fn exact_analysis(server: &Server) -> Value {
    eventually_when_idle("exact values", async || Some(analyse(server).await).filter(|it| it["value"]["exact"] == true))
        .await
}

async fn await_built(server: &Server, count: f64) {
    eventually_when_idle("a table", async || (server.metric("tables_built_total").await == count).then_some(())).await;
}

#[tokio::test]
async fn analysis_says_that_a_table_is_coming_and_then_uses_it() {
    let database = Database::sqlite();
    let dir = database.path("melonpit-tables");
    let mut server = Server::start_with(&database, &["--table-pieces", "4"]).await;
    assert!(server.log().contains("tables will be built in melonpit-tables"), "{}", server.log());
    assert!(!dir.exists());

    let lock = try_lock(&dir).unwrap();
    let spec = Spec::of(&server, "openapi").await;
    let estimate = spec.check("post", "/analysis", server.post("/analysis", three_against_three()).await);
    assert_eq!((&estimate["value"]["exact"], &estimate["tables_coming"]), (&json!(false), &json!({"percent": 0})));
    level_8_moves(&server, three_against_three()).await;

    lock.unlock().unwrap();
    await_built(&server, 1.0).await;
    let exact = analyse(&server).await;
    assert_eq!((&exact["value"]["exact"], exact.get("tables_coming")), (&json!(true), None));
    assert_eq!(analyse(&server).await, exact);
    assert_eq!(server.metric("analysis_searches_total").await, 2.0, "the third answer is from the cache");
    assert_eq!(files_in(&dir), ["watermelon-3v3.table"]);

    let path = dir.join("watermelon-3v3.table");
    let sound = fs::read(&path).unwrap();
    let mut damaged = sound.clone();
    damaged[5000] ^= 1;
    server.kill().await;
    fs::write(&path, damaged).unwrap();
    server.restart().await;
    assert_eq!(exact_analysis(&server).await, exact);
    assert!(fs::read(&path).unwrap() == sound);
}

#[tokio::test]
async fn level_8_has_its_own_captures_table_built_or_made_larger() {
    let database = Database::sqlite();
    let dir = database.path("melonpit-tables");
    let build = ["tables", "build", "--game", "kalah", "--seeds", "2", "--tables"];
    assert!(melonpit().args(build).arg(&dir).output().await.unwrap().status.success());
    let server = Server::start_with(&database, &["--table-seeds", "6"]).await;
    level_8_moves(&server, kalah_ending("needs_opposite")).await;
    await_built(&server, 1.0).await;

    // A header of 64 bytes, and four bits for each of C(14, 2) or C(18, 6) boards.
    let length = |name| fs::metadata(dir.join(name)).unwrap().len();
    assert_eq!([length("kalah-6-always.table"), length("kalah-6-needs_opposite.table")], [64 + 46, 64 + 9282]);
    let verify = melonpit().args(["tables", "verify", "--tables"]).arg(&dir).output().await.unwrap();
    assert!(verify.status.success(), "{verify:?}");
}

#[tokio::test]
async fn the_command_waits_for_another_build() {
    let folder = tempfile::tempdir().unwrap();
    let lock = try_lock(folder.path()).unwrap();
    let mut command = melonpit();
    command.args(["tables", "build", "--game", "kalah", "--seeds", "2", "--tables"]).arg(folder.path());
    let mut build = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(build.stderr.take().unwrap()).lines();
    assert!(notes.next_line().await.unwrap().unwrap().starts_with("waiting for another build"));
    assert!(files_in(folder.path()).is_empty());
    lock.unlock().unwrap();
    assert!(build.wait().await.unwrap().success());
    assert_eq!(files_in(folder.path()).len(), 2);
}

#[tokio::test]
async fn servers_that_share_a_folder_build_a_table_once_and_all_use_it() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path().to_str().unwrap();
    let flags = ["--tables", dir, "--table-pieces", "3", "--no-table-builds"];
    let onlooker = Server::start_with(&Database::sqlite(), &flags).await;
    level_8_moves(&onlooker, three_against_three()).await;
    assert!(files_in(folder.path()).is_empty());

    let lock = try_lock(folder.path()).unwrap();
    let one = Server::start_with(&Database::sqlite(), &flags[..4]).await;
    let two = Server::start_with(&Database::sqlite(), &flags[..4]).await;
    let both_run = async |state: f64| {
        for server in [&one, &two] {
            eventually_when_idle("a build", async || {
                (server.metric("table_builds_running").await == state).then_some(())
            })
            .await;
        }
    };
    tokio::join!(level_8_moves(&one, three_against_three()), level_8_moves(&two, three_against_three()));
    both_run(1.0).await;
    lock.unlock().unwrap();
    both_run(0.0).await;

    let exact = exact_analysis(&onlooker).await;
    assert_eq!([analyse(&one).await, analyse(&two).await], [exact.clone(), exact]);
    assert_eq!(one.metric("tables_built_total").await + two.metric("tables_built_total").await, 1.0);
    assert_eq!(onlooker.metric("tables_built_total").await, 0.0);
}

#[tokio::test]
async fn a_folder_that_cannot_be_written_is_reported_once_and_nothing_is_promised() {
    let database = Database::sqlite();
    fs::create_dir_all(database.path("melonpit-tables/.lock")).unwrap();
    let server = Server::start_with(&database, &["--table-pieces", "3"]).await;
    let host = server.administrator().await;
    level_8_moves(&server, three_against_three()).await;
    let warning = server.warning(&host, "failed_table_builds").await;
    assert!(warning["values"]["cause"].as_str().unwrap().contains("can't write tables here"), "{warning}");

    let estimate = analyse(&server).await;
    assert_eq!((&estimate["value"]["exact"], estimate.get("tables_coming")), (&json!(false), None));
    assert_eq!(server.metric("table_builds_failed_total").await, 1.0);
    assert_eq!(server.log().matches("can't build the table watermelon-3v3").count(), 1, "{}", server.log());
}

#[tokio::test]
#[ignore = "needs root, to mount a small disk"]
async fn a_table_that_would_fit_is_not_built_in_the_databases_margin() {
    let disk = SmallDisk::mount();
    let flags = ["--tables", disk.path().to_str().unwrap(), "--table-seeds", "6"];
    let server = Server::start_with(&Database::sqlite(), &flags).await;
    assert_eq!(server.post("/analysis", kalah_ending("always")).await.ok()["value"]["exact"], true);
    let warning = server.warning(&server.administrator().await, "failed_table_builds").await;
    assert!(warning["values"]["cause"].as_str().unwrap().contains("needs 501 MB free on the disk"), "{warning}");
    assert!(files_in(disk.path()).is_empty());
}

/// The niceness of each of this process's threads that builds tables.
#[cfg(target_os = "linux")]
fn building_threads() -> Vec<i32> {
    let niceness = |task: std::io::Result<fs::DirEntry>| {
        let stat = fs::read_to_string(task.ok()?.path().join("stat")).ok()?;
        stat.split_once("(table builds) ")?.1.split(' ').nth(16)?.parse().ok()
    };
    fs::read_dir("/proc/self/task").unwrap().filter_map(niceness).collect()
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn an_embedded_server_builds_at_low_priority_and_stops_in_mid_build() {
    use melonpit::server::{Config, Server};

    let database = Database::sqlite();
    let dir = database.path("tables");
    let flags = ["--listen", "127.0.0.1:0", "--database", &database.url, "--table-seeds", "19", "--tables"];
    let config = Config::from_flags(flags.into_iter().chain(dir.to_str())).unwrap();
    let server = Server::start(config).await.unwrap();
    #[allow(deprecated, reason = "the tests use no TLS, but reqwest needs a provider")]
    rustls::crypto::ring::default_provider().install_default().ok();
    let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let request = http.post(format!("http://{}/api/v1/analysis", server.address())).json(&kalah_ending("always"));
    let asking = tokio::spawn(request.send());

    let can_lock = || try_lock(&dir).map(|lock| lock.unlock().unwrap());
    eventually_when_idle("the lock to be taken", async || can_lock().is_none().then_some(())).await;
    let lowered = (rustix::process::getpriority_process(None).unwrap() + 10).min(19);
    let is_low = |threads: Vec<i32>| !threads.is_empty() && threads.iter().all(|niceness| *niceness == lowered);
    eventually_when_idle("threads of low priority", async || is_low(building_threads()).then_some(())).await;

    asking.abort();
    server.stop().await;
    eventually_when_idle("the lock to be released", async || can_lock()).await;
    eventually_when_idle("the threads to end", async || building_threads().is_empty().then_some(())).await;
    assert!(files_in(&dir).is_empty());
}
