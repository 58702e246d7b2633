use std::{
    fs,
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use serde_json::json;

use super::{audited, damage, listed, names_in, names_with, run, utf8};
use crate::support::{Database, Server, eventually};

on_both_databases!(a_restart_takes_none_early_and_only_our_files_are_deleted);

async fn a_restart_takes_none_early_and_only_our_files_are_deleted(database: Database) {
    let folder = database.path("all my/backups");
    let mut server = Server::start_with(&database, &["--backups", utf8(&folder), "--backups-kept", "2"]).await;
    let host = server.administrator().await;
    let first = server.first_backup(&host).await;
    assert_eq!(
        json!([first["scheduled"], first["every_s"], first["kept"], first["failure"]]),
        json!([true, 86_400, 2, null])
    );
    let name = &listed(&first)[0];
    assert_eq!(first["backups"][0]["bytes"], fs::metadata(folder.join(name)).unwrap().len());

    server.restart().await;
    let newest_at = async || Some(server.metric("last_backup_timestamp_seconds").await).filter(|at| *at > 0.0);
    let taken_at: jiff::Timestamp = first["backups"][0]["taken_at"].as_str().unwrap().parse().unwrap();
    assert_eq!(eventually("a look at the folder", newest_at).await, taken_at.as_second() as f64);
    assert_eq!(server.first_backup(&host).await, first);

    let strangers = ["notes.txt", "melonpit-2020-01-01T00-00-00.000Z-another.db", &format!("{name}.copy")];
    for stranger in strangers {
        fs::write(folder.join(stranger), "not ours").unwrap();
    }
    server.back_up_now(&host).await;
    let mut expected = listed(&server.back_up_now(&host).await);
    assert!(expected.len() == 2 && !expected.contains(name) && expected[0] > expected[1], "{expected:?}");
    expected.extend(strangers.map(str::to_owned));
    expected.sort();
    assert_eq!(names_in(&folder), expected);
    assert_eq!(audited(&database, "take_backup").await, 2);
    assert_eq!(names_with(&database, "draft"), [""; 0]);
}

/// Lists the folder without a pause while backups replace each other.
async fn assert_only_whole_backups_are_ever_seen(folder: &Path) {
    let database = Database::sqlite();
    let server = Server::start_with(&database, &["--backups", utf8(folder), "--backups-kept", "2"]).await;
    let host = server.administrator().await;
    let least = server.first_backup(&host).await["backups"][0]["bytes"].as_u64().unwrap();
    let is_done = std::sync::Arc::new(AtomicBool::new(false));
    let (watched, stop) = (folder.to_owned(), is_done.clone());
    let observer = std::thread::spawn(move || {
        while !stop.load(Relaxed) && watched.exists() {
            let names = names_in(&watched);
            // A listing is not one moment, so only the files that are still there count.
            let files = Vec::from_iter(names.iter().filter_map(|name| fs::metadata(watched.join(name)).ok()));
            assert!(names.iter().all(|name| name.starts_with("melonpit-") && name.ends_with(".db")), "{names:?}");
            assert!(files.len() <= 2 && files.iter().all(|file| file.len() >= least), "{names:?}");
        }
    });
    for _ in 0..4 {
        assert!(server.back_up_now(&host).await["failure"].is_null());
    }
    is_done.store(true, Relaxed);
    observer.join().unwrap();
    let newest = folder.join(&names_in(folder)[1]);
    run(&Database::sqlite(), &["restore", utf8(&newest)]).await.unwrap();
}

#[tokio::test]
#[cfg_attr(windows, ignore = "a file that the observer has open may not be replaced, and the backup is then retried")]
async fn the_folder_only_ever_holds_whole_backups() {
    assert_only_whole_backups_are_ever_seen(tempfile::tempdir().unwrap().path()).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn so_does_a_folder_on_another_disk() {
    assert_only_whole_backups_are_ever_seen(tempfile::tempdir_in("/dev/shm").unwrap().path()).await;
}

#[tokio::test]
async fn a_failure_is_shown_logged_once_and_tried_again() {
    let database = Database::sqlite();
    let (folder, away) = (database.path("backups"), database.path("unmounted"));
    let server = Server::start_with(&database, &["--backups", "backups", "--backup-every", "1s"]).await;
    let host = server.administrator().await;
    server.first_backup(&host).await;
    fs::rename(&folder, &away).unwrap();
    eventually("a second attempt", async || (server.metric("backups_failed_total").await >= 2.0).then_some(())).await;
    let failure = &server.get("/admin/backups").by(&host).await.ok()["failure"];
    assert!(failure["detail"].as_str().unwrap().starts_with("can't read the folder backups"), "{failure}");
    assert_eq!(server.metric("backups_failing").await, 1.0);
    server.table(json!({"game": "kalah"})).await.play(0, "1").await;

    let before = names_in(&away).len();
    fs::rename(&away, &folder).unwrap();
    let status = server.backups_when(&host, "a success", |status| status["failure"].is_null()).await;
    assert!(listed(&status).len() > before);
    assert_eq!(server.metric("backups_failing").await, 0.0);
    assert_eq!(server.log().matches("a backup failed").count(), 1);
}

#[tokio::test]
async fn a_folder_that_comes_back_gets_no_early_backup() {
    let database = Database::sqlite();
    let (folder, away) = (database.path("backups"), database.path("unmounted"));
    let mut server = Server::start_with(&database, &["--backups", "backups", "--backups-kept", "1"]).await;
    let host = server.administrator().await;
    let good = server.first_backup(&host).await;
    server.terminate().await;
    fs::rename(&folder, &away).unwrap();
    fs::write(&folder, "a file is in the way").unwrap();
    server.restart().await;
    server.backups_when(&host, "a failure", |status| status["failure"].is_object()).await;

    fs::remove_file(&folder).unwrap();
    fs::rename(&away, &folder).unwrap();
    let status = server.backups_when(&host, "it to pass", |status| status["failure"].is_null()).await;
    assert_eq!(status["backups"], good["backups"]);
}

#[tokio::test]
async fn a_damaged_database_displaces_no_good_backup() {
    let database = Database::sqlite();
    let mut server = Server::start_with(&database, &["--backups", "backups", "--backups-kept", "1"]).await;
    let host = server.administrator().await;
    let good = server.first_backup(&host).await;
    server.terminate().await;
    damage(&database.path("melonpit.db"), "reviews").await;
    server.restart().await;
    let status = server.back_up_now(&host).await;
    assert!(status["failure"]["detail"].as_str().unwrap().contains("damaged page"), "{status}");
    assert_eq!(status["backups"], good["backups"]);
    assert_eq!(names_with(&database, "draft"), [""; 0]);
}

#[tokio::test]
async fn a_stop_abandons_a_backup_and_leaves_the_file_whole() {
    let database = Database::sqlite();
    Server::start(&database).await.terminate().await;
    let ballast = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000) \
                   INSERT INTO reviews (id, body) SELECT CAST(printf('%016d', i) AS BLOB), printf('%0300d', i) FROM n";
    database.execute(ballast).await;
    let mut server = Server::start_with(&database, &["--backups", "backups", "--backup-every", "1s"]).await;
    let ana = server.guest("Ana").await;
    let is_begun = |name: &String| fs::metadata(database.path(name).join("draft.db")).is_ok_and(|file| file.len() > 0);
    eventually("a draft", async || names_with(&database, "draft").into_iter().find(is_begun)).await;
    let status = server.terminate().await;
    if cfg!(unix) {
        assert!(status.success());
        assert_eq!(names_with(&database, "draft"), [""; 0]);
        fs::remove_file(database.path("melonpit.db-wal")).ok();
    }
    Server::start(&database).await.get("/me").by(&ana).await.ok();
}

#[tokio::test]
async fn an_empty_variable_is_not_given_and_a_bad_value_is_refused() {
    let database = Database::sqlite();
    let empty = ["MELONPIT_BACKUPS", "MELONPIT_BACKUP_EVERY", "MELONPIT_BACKUPS_KEPT"].map(|name| (name, ""));
    let server = Server::start_in(&database, &[], &empty).await;
    let host = server.administrator().await;
    assert_eq!(
        server.get("/admin/backups").by(&host).await.ok(),
        json!({"scheduled": false, "every_s": 86_400, "kept": 14, "backups": [], "running": false, "failure": null})
    );
    server.post("/admin/backups", json!({})).by(&host).await.assert_refused(400, "bad_request", "without --backups");
    for [flag, value, cause] in [["--backups-kept", "0", "from 1 to"], ["--backup-every", "500ms", "from 1s"]] {
        assert!(run(&database, &["--listen", "127.0.0.1:0", flag, value]).await.unwrap_err().contains(cause));
    }
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn nodes_share_a_folder_and_tell_each_other_of_failures() {
    let database = Database::postgres().await;
    let shared = ["--backups", "shared"];
    let (one, two) = tokio::join!(Server::start_with(&database, &shared), Server::start_with(&database, &shared));
    let (host, password) = one.appointed("Host", "administrator").await;
    for node in [&one, &two] {
        eventually("its schedule", async || (node.metric("last_backup_timestamp_seconds").await > 0.0).then_some(()))
            .await;
    }
    let names = names_in(&database.path("shared"));
    assert_eq!(names.len(), 1);
    let permit = one.permit(&host, &password, &names[0]).await;
    assert!(two.download_backup(&host, &permit, &names[0]).await.starts_with(b"SQLite"));

    fs::write(database.path("own"), "a file is in the way").unwrap();
    let apart = Server::start_with(&database, &["--backups", "own"]).await;
    let status = one.backups_when(&host, "the other's failure", |status| status["failure"].is_object()).await;
    assert!(status["failure"]["detail"].as_str().unwrap().starts_with("can't make the folder own"), "{status}");
    fs::remove_file(database.path("own")).unwrap();
    assert_eq!(
        listed(&apart.back_up_now(&host).await),
        Vec::from_iter(names_in(&database.path("own")).into_iter().rev())
    );
    assert_eq!(listed(&one.backups_when(&host, "it to pass", |status| status["failure"].is_null()).await), names);
}
