//! Importing what was exported, and deleting it again.

use serde_json::{Value, json};

use crate::{
    players::{Nodes, text},
    support::{Answer, Database, Guest, Server},
};

on_both_databases!(an_export_is_imported_once_and_deleted_by_its_importer);

async fn import(server: &Server, importer: &Guest, file: impl Into<Vec<u8>>) -> Answer {
    server.api("POST", "/imports").body(file).by(importer).await
}

fn counts(answer: Answer) -> [u64; 2] {
    let report = answer.ok();
    ["added", "known"].map(|count| report[count].as_u64().unwrap())
}

async fn exported(server: &Server, player: &Guest) -> String {
    server.get(&format!("/matches/export?player={}", player.id)).by(player).await.text
}

/// What an import must keep of each match.
fn games_in(export: &str) -> Vec<Value> {
    let game = |line: &str| {
        let played: Value = line.parse().unwrap();
        let names = match &played["imported"] {
            Value::Null => json!([played["players"][0]["name"], played["players"][1]["name"]]),
            imported => imported["names"].clone(),
        };
        let fields = ["game", "rules", "start", "clock", "moves", "given_moves", "result"].map(|field| &played[field]);
        json!([fields, names])
    };
    export.lines().map(game).collect()
}

/// Gives Ana, who has four finished matches. Two of them read alike.
async fn play_some(server: &Server) -> Guest {
    let mut table = server.table(json!({"game": "kalah", "rules": {"pits": 3, "seeds": 2}})).await;
    table.play_out().await;
    let race = json!({"game": "sungka", "moves": [{"seat": 1, "move": "3"}], "clock": {"initial_s": 600}});
    for room in [race, json!({"game": "watermelon"}), json!({"game": "watermelon"})] {
        table = server.table_for(table.guests, room).await;
        table.play_any().await;
        table.act(1, json!({"type": "resign"})).await;
    }
    table.guests[0].clone()
}

async fn an_export_is_imported_once_and_deleted_by_its_importer(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let (ana, cy) = (&play_some(one).await, &one.guest("Cy").await);
    let export = exported(one, ana).await;
    assert_eq!(counts(import(one, ana, export.clone()).await), [0, 4]);

    let (first, second) = tokio::join!(import(one, cy, export.clone()), import(two, cy, export.clone()));
    assert_eq!(first.json["matches"], second.json["matches"]);
    let id = text(&first.json["matches"][0]);
    assert_eq!(counts(first)[0] + counts(second)[0], 4);
    let imported = exported(two, cy).await;
    assert_eq!(games_in(&imported), games_in(&export));
    assert_eq!(counts(import(two, cy, imported).await), [0, 4]);

    // Neither a rename nor a merge makes them new.
    one.api("PATCH", "/me").json(json!({"name": "Anna"})).by(ana).await.ok();
    let heir = &one.account("Cyrus").await;
    one.post("/me/merge", json!({"guest_token": cy.token})).by(heir).await.ok();
    assert_eq!(counts(import(two, heir, exported(one, ana).await).await), [0, 4]);

    let delete = async |id: &str, by: &Guest| two.api("DELETE", &format!("/imports/{id}")).by(by).await;
    let played = text(&export.lines().next().unwrap().parse::<Value>().unwrap()["id"]);
    for not_her_import in [&id, &played] {
        delete(not_her_import, ana).await.assert_refused(404, "not_found", "you have imported no match");
    }
    assert_eq!(delete(&id, heir).await.status, 204);
    assert_eq!([delete(&id, heir).await.status, one.get(&format!("/matches/{id}")).await.status], [404; 2]);
    assert_eq!(counts(import(one, heir, export.clone()).await), [1, 3]);

    assert_eq!(counts(import(one, heir, "[Game kalah] 3 *\n".repeat(20)).await), [20, 0]);
    assert_eq!(counts(import(one, ana, "[Game kalah] 3 *\n").await), [1, 0]);
    assert_eq!(two.api("DELETE", "/imports").by(heir).await.status, 204);
    assert_eq!([exported(one, heir).await.lines().count(), exported(one, ana).await.lines().count()], [0, 5]);
    let checked = one.command(&["check"]).await;
    assert!(checked.status.success(), "{checked:?}");
}

#[tokio::test]
async fn every_form_of_export_is_read_and_a_fault_names_its_line() {
    let server = &Server::start(&Database::sqlite()).await;
    let ana = &play_some(server).await;
    let export = exported(server, ana).await;
    let matches = Vec::from_iter(export.lines().map(|line| line.parse::<Value>().unwrap()));
    let mut records = String::new();
    for played in &matches {
        records += &server.get(&format!("/matches/{}/record", text(&played["id"]))).await.text;
    }
    let utf16 = format!("\u{feff}{}", export.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [Vec<u8>; 4] = [
        records.clone().into(),
        server.get("/me/export").by(ana).await.text.into(),
        serde_json::to_vec_pretty(&matches).unwrap(),
        utf16,
    ];
    for file in files {
        let importer = &server.guest("Cy").await;
        assert_eq!(counts(import(server, importer, file.clone()).await), [4, 0]);
        assert_eq!(counts(import(server, importer, file).await), [0, 4]);
        assert_eq!(games_in(&exported(server, importer).await), games_in(&export));
    }

    let di = &server.guest("Di").await;
    let fifth = |line: Value| format!("{export}{line}\n");
    let one_move = json!([{"seat": 0, "move": "3"}]);
    let after_records = format!("line {}: the record names no game", records.lines().count() + 1);
    for (file, cause) in [
        (export[..export.len() - 20].to_owned(), "line 4: this JSON is damaged or cut short"),
        (fifth(json!({"game": "kalah"})), "line 5: missing field `moves`"),
        (fifth(json!({"game": "kalah", "moves": [{"seat": 1, "move": "3"}]})), "line 5: move 1: seat 1 can't play 3"),
        (fifth(json!({"game": "sungka", "moves": one_move})), "line 5: both seats choose at once"),
        (fifth(json!({"game": "kalah", "moves": one_move, "given_moves": 2})), "line 5: 2 moves are said to be given"),
        (
            fifth(json!({"game": "kalah", "moves": [], "result": {"winner": 0, "reason": "score"}})),
            "line 5: the moves don't",
        ),
        (fifth(json!({"game": "kalah", "moves": [], "players": [{"name": "a\u{7}"}, null]})), "line 5: a name can't"),
        (format!("{records}[First Ana] 3"), after_records.as_str()),
        (json!({"matches": []}).to_string(), "holds no match"),
        (String::new(), "holds no match"),
    ] {
        import(server, di, file).await.assert_refused(400, "bad_request", cause);
    }
    import(server, di, vec![b' '; (8 << 20) + 1]).await.assert_refused(413, "bad_request", "8192 KiB");
    assert_eq!(exported(server, di).await, "");
    assert_eq!(counts(server.api("POST", "/matches/import").body(export).by(di).await), [4, 0]);
}

#[tokio::test]
async fn a_file_stops_at_the_storage_budget_and_what_was_stored_stays() {
    let server = &Server::start_with(&Database::sqlite(), &["--player-storage", "0.01"]).await;
    let ana = &server.guest("Ana").await;
    import(server, ana, "[Game kalah] 3 *\n".repeat(40)).await.assert_refused(429, "rate_limited", "has been stored");
    assert_eq!(exported(server, ana).await.lines().count(), 16);
    assert_eq!(counts(import(server, ana, "[Game kalah] 3 *\n".repeat(16)).await), [0, 16]);
}
