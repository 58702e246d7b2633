//! Match records, and files of many matches.

use serde_json::json;

use crate::domain::record::{self, Record};

/// Each match that is accepted, alone or in a file of records or JSON, comes back the same from an export and a second
/// import.
pub fn records(bytes: &[u8]) {
    let filed = record::read_file(bytes).unwrap_or_default();
    assert!(filed.is_sorted_by_key(|filed| filed.line));
    for read in record::read(bytes).into_iter().chain(filed.into_iter().map(|filed| filed.record)) {
        survives_an_export(read);
    }
}

fn survives_an_export(mut read: Record) {
    // An export is UTF-8, so its encoding is not guessed.
    read.imported.guessed_encoding = None;
    let Record { setup, clock, moves, given_moves, result, imported } = &read;
    let stored = json!({
        "id": uuid::Uuid::nil(), "game": setup.game, "rules": setup.rules, "start": setup.start, "clock": clock,
        "public": false, "rated": false, "players": [null, null], "moves": moves, "status": "finished", "result": result,
        "given_moves": given_moves, "imported": imported, "created_at": "2026-01-31T12:00:00Z", "finished_at": null,
    });
    let written = record::write(&serde_json::from_value(stored).unwrap());
    assert_eq!(record::read(written.as_bytes()), Ok(read), "{written}");
}
