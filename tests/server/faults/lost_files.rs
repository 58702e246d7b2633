//! A SQLite database's files are deleted, moved or replaced under a running server.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::json;

use crate::support::{Database, Server, Table};

/// A server with a game under way, on `data/games.db`.
struct Scene {
    server: Server,
    table: Table,
    file: PathBuf,
}

fn database_at(scratch: &Database, file: &Path) -> Database {
    scratch.at(&format!("sqlite://{}", file.display()))
}

impl Scene {
    async fn start() -> Scene {
        let scratch = Database::sqlite();
        fs::create_dir(scratch.path("data")).unwrap();
        let file = scratch.path("data/games.db");
        let server = Server::start(&database_at(&scratch, &file)).await;
        let mut table = server.table(json!({"game": "kalah"})).await;
        table.play(0, "1").await;
        Scene { server, table, file }
    }

    /// Sends one more move, which may or may not be confirmed before the server stops.
    async fn assert_stops_because(&mut self, cause: &str) {
        let socket = &mut self.table.sockets[1];
        socket.send(socket.move_frame("1")).await;
        for socket in &mut self.table.sockets {
            while socket.try_next().await.is_some() {}
        }
        assert_eq!(self.server.exit_status().await.code(), Some(1));
        let log = self.server.log();
        let last_line = log.lines().last().unwrap();
        assert!(last_line.starts_with("melonpit: the server has stopped") && last_line.ends_with(cause), "{log}");
    }

    fn saved_copy(&self) -> Option<PathBuf> {
        Some(self.server.log().split_once("saved the database as ")?.1.split_once(';')?.0.into())
    }

    async fn assert_every_move_is_in(&mut self, file: &Path) {
        let confirmed = self.table.sockets[1].state.clone();
        let mut server = Server::start(&database_at(&self.server.database, file)).await;
        assert_eq!(server.join(&self.table.id, &self.table.guests[1]).await.state, confirmed);
        assert!(server.command(&["check"]).await.status.success());
        server.terminate().await;
    }
}

#[tokio::test]
async fn a_deleted_file_stops_the_server_and_is_saved() {
    let mut scene = Scene::start().await;
    fs::remove_file(&scene.file).unwrap();
    scene.assert_stops_because("games.db was deleted or moved").await;
    let copy = scene.saved_copy().unwrap();
    assert!(copy.parent() == scene.file.parent() && !scene.file.exists());

    // As a restart policy would.
    let serve = ["serve", "--listen", "127.0.0.1:0"];
    let refusal = String::from_utf8(scene.server.command(&serve).await.stderr).unwrap();
    assert!(refusal.contains(&format!("was saved as {}", copy.display())), "{refusal}");
    let file = scene.file.clone();
    fs::rename(copy, &file).unwrap();
    scene.assert_every_move_is_in(&file).await;
}

#[tokio::test]
async fn a_deleted_folder_is_saved_to_the_one_above() {
    let mut scene = Scene::start().await;
    fs::remove_dir_all(scene.file.parent().unwrap()).unwrap();
    scene.assert_stops_because("was deleted or moved").await;
    let copy = scene.saved_copy().unwrap();
    assert_eq!(copy.parent(), scene.file.ancestors().nth(2));
    scene.assert_every_move_is_in(&copy).await;
}

#[tokio::test]
async fn a_deleted_log_or_index_loses_nothing() {
    for name in ["games.db-wal", "games.db-shm"] {
        let mut scene = Scene::start().await;
        fs::remove_file(scene.file.with_file_name(name)).unwrap();
        scene.assert_stops_because(&format!("{name} was deleted or moved")).await;
        assert_eq!(scene.saved_copy(), None);
        scene.assert_every_move_is_in(&scene.file.clone()).await;
    }
}

#[tokio::test]
async fn a_moved_file_is_left_whole() {
    let mut scene = Scene::start().await;
    let moved = scene.file.with_file_name("moved.db");
    fs::rename(&scene.file, &moved).unwrap();
    scene.assert_stops_because("games.db was deleted or moved").await;
    scene.assert_every_move_is_in(&moved).await;
}

#[tokio::test]
async fn a_file_that_replaces_it_is_left_untouched() {
    let mut scene = Scene::start().await;
    let mut other = Server::start(&Database::sqlite()).await;
    let stranger = other.guest("Cy").await;
    other.terminate().await;
    let replacement = fs::read(other.database.path("melonpit.db")).unwrap();
    fs::rename(other.database.path("melonpit.db"), &scene.file).unwrap();
    scene.assert_stops_because("games.db was replaced").await;
    assert!(fs::read(&scene.file).unwrap() == replacement);
    scene.assert_every_move_is_in(&scene.saved_copy().unwrap()).await;

    // The old write-ahead log would bring the old games into it.
    scene.server.restart().await;
    scene.server.get("/me").by(&stranger).await.ok();
    assert_eq!(scene.server.get(&format!("/matches/{}", scene.table.id)).await.status, 404);
}
