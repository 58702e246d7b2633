//! A text record becomes a log like any other, with nobody in its seats.

use uuid::Uuid;

use super::History;
use crate::{
    domain::{
        record,
        room::{Event, Room, RoomSettings},
    },
    rules::{Outcome, Reason},
    services::{
        limits::Limits,
        storage_budget::{EVENT_BYTES, ROOM_BYTES},
    },
    store::Append,
    support::{
        id::new_sortable_id,
        time::{Calendar, Millis},
    },
    wire::{Code, Match, Problem},
};

impl History {
    pub(crate) async fn import(&self, file: Vec<u8>, importer: Uuid, limits: &Limits) -> Result<Match, Problem> {
        // One player's imports take turns, so that they can't occupy every core and connection.
        let _locked = limits.player_locks.lock(&[importer]).await?;
        limits.storage.admit(importer)?;
        let now = self.store.now();
        let calendar = self.store.calendar();
        // Decoding and replaying a large file is too much work for a thread that also carries moves.
        let read = tokio::task::spawn_blocking(move || read_log(&file, importer, now, &calendar)).await;
        let (imported, log) = read.map_err(|_| Code::BadRequest.because("the record can't be read"))??;
        limits.storage.spend(importer, ROOM_BYTES + EVENT_BYTES * log.len() as u64)?;
        let mut tx = self.store.begin().await?;
        tx.append_new(&log).await?;
        tx.commit().await?;
        Ok(imported)
    }
}

fn read_log(file: &[u8], importer: Uuid, now: Millis, calendar: &Calendar) -> Result<(Match, Vec<Append>), Problem> {
    let record = record::read(file).map_err(|error| Code::BadRequest.because(error))?;
    let settings = RoomSettings {
        clock: record.clock,
        imported: Some(record.imported),
        ..RoomSettings::new(record.setup, [None; 2])
    };
    let refuse = |error| Code::BadRequest.because(error);
    let mut room = Room::open(new_sortable_id(now), settings, now).map_err(refuse)?;

    let moves = record.moves.iter().map(|played| Event::Move(played.seat, played.mv, [0; 2], false));
    let end = Event::End(record.result.unwrap_or(Outcome::no_winner(Reason::Aborted)));
    let mut entries = Vec::new();
    for event in moves.chain([end]) {
        if room.result.is_none() {
            let entry = room.entry(event, now);
            room.apply(&entry).map_err(refuse)?;
            entries.push(entry);
        }
    }
    Ok((room.to_match([None, None], calendar), Append::import(&room, &entries, importer)))
}
