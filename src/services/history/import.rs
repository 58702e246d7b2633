//! A text record becomes a log like any other, with nobody in its seats.

use uuid::Uuid;

use super::History;
use crate::{
    domain::{
        record,
        room::{Event, Room, RoomSettings},
    },
    rules::{Outcome, Reason},
    store::Append,
    support::id::new_sortable_id,
    wire::{Code, Match, Problem},
};

impl History {
    pub(crate) async fn import(&self, file: Vec<u8>, importer: Uuid) -> Result<Match, Problem> {
        // Choosing a large file's encoding is too much work for a thread that also carries moves.
        let read = tokio::task::spawn_blocking(move || record::read(&file)).await;
        let read = read.map_err(|_| Code::BadRequest.because("the record can't be read"))?;
        let record = read.map_err(|error| Code::BadRequest.because(error))?;
        let settings = RoomSettings {
            clock: record.clock,
            imported: Some(record.imported),
            ..RoomSettings::new(record.setup, [None; 2])
        };
        let now = self.store.now();
        let refuse = |error| Code::BadRequest.because(error);
        let mut room = Room::open(new_sortable_id(now), settings, now).map_err(refuse)?;

        let moves = record.moves.iter().map(|played| Event::Move(played.seat, played.mv, [0; 2]));
        let end = Event::End(record.result.unwrap_or(Outcome::no_winner(Reason::Aborted)));
        let mut entries = Vec::new();
        for event in moves.chain([end]) {
            if room.result.is_none() {
                let entry = room.entry(event, now);
                room.apply(&entry).map_err(refuse)?;
                entries.push(entry);
            }
        }
        let mut tx = self.store.begin().await?;
        tx.append_new(&Append::import(&room, &entries, importer)).await?;
        tx.commit().await?;
        Ok(room.to_match([None, None]))
    }
}
