//! How a database is named, and who may read it.

use std::process::Stdio;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};

use super::{names_in, run};
use crate::support::{Database, melonpit};

on_both_databases!(only_the_first_start_says_that_it_made_a_database);

/// All that a server prints on standard output as it starts.
async fn start(database: &Database) -> String {
    let mut command = melonpit();
    command.args(["--listen", "127.0.0.1:0", "--database", &database.url]).current_dir(database.path(""));
    let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (mut output, mut said) = (BufReader::new(server.stdout.take().unwrap()), String::new());
    output.read_line(&mut said).await.unwrap();
    assert!(said.starts_with("Melonpit is listening on"), "{said}");
    // This gives it time to print the rest.
    let address = said.trim().rsplit('/').next().unwrap();
    run(database, &["health", "--listen", address]).await.unwrap();
    server.kill().await.unwrap();
    output.read_to_string(&mut said).await.unwrap();
    said
}

async fn only_the_first_start_says_that_it_made_a_database(database: Database) {
    let said = start(&database).await;
    let place = said.lines().find_map(|line| line.strip_prefix("Made a new database: ")).unwrap();
    assert!(place.ends_with(database.url.rsplit('/').next().unwrap()) && !place.contains('@'), "{place}");
    assert!(!start(&database).await.contains("new database"));
}

#[tokio::test]
async fn a_path_names_a_database_just_as_it_is_written() {
    let scratch = Database::sqlite();
    let absolute = scratch.path("all games.db").display().to_string();
    let on_unix = ["why?mode=ro#.db", "./12:00.db", r"C:\games\club.db"].into_iter().filter(|_| cfg!(unix));
    for path in ["100%25 fun.db", &absolute].into_iter().chain(on_unix) {
        let database = scratch.at(path);
        let said = start(&database).await;
        assert!(scratch.path(path).is_file() && said.contains(path.trim_start_matches("./")), "{said}");
        run(&database, &["check"]).await.unwrap();
    }
}

#[tokio::test]
async fn a_mistyped_url_is_not_taken_for_a_path() {
    let scratch = Database::sqlite();
    for url in [
        "postgress://ana:hunter2@localhost/games",
        "postgres//ana:hunter2@localhost/games",
        "\"postgres://ana:hunter2@localhost/games\"",
        "//ana:hunter2@localhost/games",
        "ana:hunter2@localhost",
        "host=localhost password=hunter2",
    ] {
        for arguments in [&["--listen", "127.0.0.1:0"], &["restore", "copy.db"]] {
            let refusal = run(&scratch.at(url), arguments).await.unwrap_err();
            assert!(refusal.contains("must start with") && !refusal.contains("hunter2"), "{refusal}");
        }
    }
    assert_eq!(names_in(&scratch.path("")), [""; 0]);
}

#[cfg(unix)]
#[tokio::test]
async fn only_their_owner_can_read_the_files() {
    use std::{
        fs::{self, Permissions},
        os::unix::fs::PermissionsExt,
    };

    use super::{listed, names_with};
    use crate::support::Server;

    let mode =
        |database: &Database, name: &str| fs::metadata(database.path(name)).unwrap().permissions().mode() & 0o777;
    let assert_private = |database: &Database, count: usize| {
        let names = names_with(database, ".db");
        assert_eq!(Vec::from_iter(names.iter().map(|name| mode(database, name))), vec![0o600; count], "{names:?}");
    };
    let new = Database::sqlite();
    let mut server = Server::start_with(&new, &["--backups", "backups"]).await;
    let name = &listed(&server.first_backup(&server.administrator().await).await)[0];
    assert_eq!([mode(&new, "backups"), mode(&new, &format!("backups/{name}"))], [0o700, 0o600]);
    run(&new, &["backup", "copy.db"]).await.unwrap();
    assert_private(&new, 5);
    assert!(!server.log().contains("only its owner"));
    server.kill().await;
    fs::set_permissions(new.path("copy.db"), Permissions::from_mode(0o644)).unwrap();
    run(&new, &["restore", "copy.db"]).await.unwrap();
    fs::remove_file(new.path("copy.db")).unwrap();
    assert_private(&new, 3);

    // A group's rights are the host's own doing.
    fs::set_permissions(new.path("melonpit.db"), Permissions::from_mode(0o640)).unwrap();
    server.restart().await;
    assert_eq!(mode(&new, "melonpit.db"), 0o640);

    let released = Database::sqlite();
    released.load_format(1).await;
    fs::write(released.path("melonpit.db.lock"), "").unwrap();
    for name in ["melonpit.db", "melonpit.db.lock"] {
        fs::set_permissions(released.path(name), Permissions::from_mode(0o644)).unwrap();
    }
    let server = Server::start(&released).await;
    assert_private(&released, 5);
    assert!(server.log().contains("now only its owner can read it"));
}
