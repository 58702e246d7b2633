//! A text record becomes a log like any other, with nobody in its seats.

use std::sync::Arc;

use uuid::Uuid;

use super::History;
use crate::{
    domain::{
        record,
        room::{Event, Room, RoomSettings},
    },
    rules::{Outcome, Reason},
    services::{
        class_rules::check_may_meet_strangers,
        idempotency::{IdempotencyClaim, replay_or},
        limits::Limits,
        storage_budget::{EVENT_BYTES, ROOM_BYTES},
    },
    store::Append,
    support::{heavy_reads::Reader, id::new_sortable_id, net::Address, time::Millis},
    wire::{Code, Match, Problem},
};

impl History {
    pub(crate) async fn import(
        &self,
        file: Vec<u8>,
        importer: Uuid,
        address: Address,
        limits: Arc<Limits>,
        claim: Option<IdempotencyClaim>,
    ) -> Result<Match, Problem> {
        let reader = Reader::new(address, Some(importer)).in_bulk();
        let import = self.store_record(file, importer, reader, limits, claim.clone());
        let id = replay_or(&self.store, claim.as_ref(), import).await?;
        self.one_match(id, reader, Ok).await
    }

    /// Gives the match's id. It takes a turn as a heavy read does, so that imports can't occupy every core.
    async fn store_record(
        &self,
        file: Vec<u8>,
        importer: Uuid,
        reader: Reader,
        limits: Arc<Limits>,
        claim: Option<IdempotencyClaim>,
    ) -> Result<Uuid, Problem> {
        limits.new_rooms.admit(&importer)?;
        // The record would be listed, with the names in it.
        if self.settings.current().lists_all_matches {
            check_may_meet_strangers(&self.store, importer).await?;
        }
        let History { store, heavy_reads, .. } = self.clone();
        let import = async move {
            limits.storage.admit_bulk(importer)?;
            let now = store.now();
            let id = new_sortable_id(now);
            let log = heavy_reads.compute(move || read_log(&file, id, importer, now)).await??;
            limits.storage.charge(importer, ROOM_BYTES + EVENT_BYTES * log.len() as u64);
            let mut tx = store.begin().await?;
            if let Some(claim) = &claim
                && let Some(earlier) = tx.save_answer(claim, &id, now).await?
            {
                return Ok(earlier);
            }
            tx.append_new(&log).await?;
            tx.commit().await?;
            Ok(id)
        };
        self.heavy_reads.in_turn(reader, import).await
    }
}

fn read_log(file: &[u8], id: Uuid, importer: Uuid, now: Millis) -> Result<Vec<Append>, Problem> {
    let record = record::read(file)
        .map_err(|error| Code::BadRequest.because(&error).with_cause("bad_record").with_value("line", error.line))?;
    let settings = RoomSettings {
        clock: record.clock,
        imported: Some(record.imported),
        ..RoomSettings::new(record.setup, [None; 2])
    };
    let refuse = |error| Code::BadRequest.because(error);
    let mut room = Room::open(id, settings, now).map_err(refuse)?;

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
    Ok(Append::import(&room, &entries, importer))
}
