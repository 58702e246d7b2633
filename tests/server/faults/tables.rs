//! Another program changes the solver's tables under a running server.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::support::{Database, Server, melonpit};

const HEADER: usize = 64;

type Change = fn(&mut Vec<u8>);

/// What `cp` does first, a shorter file, and other entries of the same length.
const CHANGES: [Change; 3] = [Vec::clear, |bytes| bytes.truncate(5000), |bytes| bytes[HEADER..].fill(1)];

/// The position below after each quarter turn: worth the same, but not in the cache of analyses.
const TURNED: [&str; 3] = ["...000...111.........", "111...000............", "...111...000........."];

/// Only the tables can prove what this position is worth.
pub fn three_against_three() -> Value {
    let position = json!({"board": "000...111............", "to_place": [0, 0]});
    json!({"game": "watermelon", "start": {"position": position, "seat": 0}})
}

async fn build_tables(dir: &Path) {
    let arguments = ["tables", "build", "--game", "watermelon", "--pieces", "3", "--tables"];
    assert!(melonpit().args(arguments).arg(dir).output().await.unwrap().status.success());
}

pub async fn analyse(server: &Server) -> Value {
    server.post("/analysis", three_against_three()).await.ok()
}

pub async fn level_8_moves(server: &Server, mut room: Value) {
    let ana = server.guest("Ana").await;
    room["bot"] = json!(8);
    room["seat"] = json!(1);
    room["clock"] = json!({"initial_s": 5});
    let mut socket = server.join(&server.open_room(&ana, room).await, &ana).await;
    while socket.state["turn"] == 0 {
        socket.next_state().await;
    }
}

#[tokio::test]
async fn a_table_that_is_overwritten_in_place_changes_no_answer() {
    let database = Database::sqlite();
    build_tables(&database.path("tables")).await;
    let path = database.path("tables/watermelon-3v3.table");
    let sound = fs::read(&path).unwrap();
    let overwrite = |change: Change| {
        let mut bytes = sound.clone();
        change(&mut bytes);
        fs::write(&path, bytes).unwrap();
    };

    let mut server = Server::start_with(&database, &["--tables", "tables"]).await;
    let exact = analyse(&server).await;
    assert_eq!(exact["value"]["exact"], true);
    for (change, board) in CHANGES.into_iter().zip(TURNED) {
        overwrite(change);
        let mut turned = three_against_three();
        turned["start"]["position"]["board"] = json!(board);
        assert_eq!(server.post("/analysis", turned).await.ok()["value"], exact["value"]);
        level_8_moves(&server, three_against_three()).await;
    }

    // Before its first use, the table is left out and the engine searches.
    for change in CHANGES {
        fs::write(&path, &sound).unwrap();
        server.restart().await;
        server.take_log();
        overwrite(change);
        assert_eq!(analyse(&server).await["value"]["exact"], false);
        level_8_moves(&server, three_against_three()).await;
        assert!(server.log().contains("watermelon-3v3.table: the table"), "{}", server.log());
    }
}
