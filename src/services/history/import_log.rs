//! An imported match becomes a log like any other, with nobody in its seats.

use std::collections::HashMap;

use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::{
    domain::{
        record::{self, FiledMatch, Record, RecordError},
        room::{Event, Marks, Room, RoomSettings},
    },
    rules::{Outcome, Reason, SeatMove},
    services::storage_budget::{EVENT_BYTES, opening_bytes},
    store::{Append, Fingerprint},
    support::{id::new_sortable_id, time::Millis},
    wire::{Code, Problem},
};

/// A match that is checked, and stored nowhere yet.
pub(super) struct Import {
    /// Its id where it was exported.
    pub exported_id: Option<Uuid>,
    pub fingerprint: Fingerprint,
    settings: RoomSettings,
    /// Those after the given ones.
    moves: Vec<SeatMove>,
    result: Outcome,
}

pub(super) struct ImportLog {
    pub id: Uuid,
    pub at: Millis,
    pub exported_id: Option<Uuid>,
    pub fingerprint: Fingerprint,
    pub appends: Vec<Append>,
    /// What it costs of the storage budget.
    pub bytes: u64,
}

fn refusal(error: RecordError) -> Problem {
    Code::BadRequest.because(&error).with_cause("bad_record").with_value("line", error.line)
}

fn hash(value: &impl serde::Serialize) -> Fingerprint {
    Sha256::digest(serde_json::to_vec(value).expect("a match is plain data")).into()
}

/// An exported match is known by its id and its moves, which no rename changes. Any other is known by all that it says.
fn content_hash(FiledMatch { id, record, .. }: &FiledMatch) -> Fingerprint {
    let Record { setup, clock, moves, given_moves, result, imported } = record;
    match id {
        Some(id) => hash(&(id, moves, result)),
        None => hash(&(setup, clock, moves, given_moves, result, &imported.names, &imported.date)),
    }
}

impl Import {
    pub(super) fn of_record(file: &[u8]) -> Result<Import, Problem> {
        let filed = FiledMatch { line: 1, id: None, record: record::read(file).map_err(refusal)? };
        let fingerprint = hash(&(content_hash(&filed), 0));
        Import::new(filed, fingerprint)
    }

    /// In the file's order.
    pub(super) fn all_in(file: &[u8]) -> Result<Vec<Import>, Problem> {
        let mut copies = HashMap::<Fingerprint, u32>::new();
        let import = |filed: FiledMatch| {
            let content = content_hash(&filed);
            let earlier = copies.entry(content).or_default();
            let fingerprint = hash(&(content, *earlier));
            // Two records that read alike may well be two games, but two with one id are not.
            *earlier += u32::from(filed.id.is_none());
            Import::new(filed, fingerprint)
        };
        record::read_file(file).map_err(refusal)?.into_iter().map(import).collect()
    }

    fn new(FiledMatch { line, id, record }: FiledMatch, fingerprint: Fingerprint) -> Result<Import, Problem> {
        let Record { setup, clock, mut moves, given_moves, result, imported } = record;
        let played = moves.split_off(given_moves);
        let settings = RoomSettings { clock, imported: Some(imported), ..RoomSettings::new(setup, [None; 2]) };
        Ok(Import {
            exported_id: id,
            fingerprint,
            settings: settings.with_moves(&moves).map_err(|problem| refusal(RecordError::at(line, problem)))?,
            moves: played,
            result: result.unwrap_or(Outcome::no_winner(Reason::Aborted)),
        })
    }

    pub(super) fn move_count(&self) -> usize {
        self.settings.moves.len() + self.moves.len()
    }

    pub(super) fn into_log(self, importer: Uuid, at: Millis) -> Result<ImportLog, Problem> {
        let Import { exported_id, fingerprint, settings, moves, result } = self;
        let refuse = |error| Code::BadRequest.because(error);
        let mut room = Room::open(new_sortable_id(at), settings, at).map_err(refuse)?;
        let moves = moves.iter().map(|played| Event::Move(played.seat, played.mv, [0; 2], Marks::default()));
        let mut entries = Vec::new();
        for event in moves.chain([Event::End(result)]) {
            if room.result.is_none() {
                let entry = room.entry(event, at);
                room.apply(&entry).map_err(refuse)?;
                entries.push(entry);
            }
        }
        let appends = Append::import(&room, &entries, importer);
        let bytes = opening_bytes(&room.settings) + EVENT_BYTES * appends.len() as u64;
        Ok(ImportLog { id: room.id, at, exported_id, fingerprint, appends, bytes })
    }
}
