//! Storing and deleting imported matches. Each step takes a turn as a heavy read does, so that imports can't occupy
//! every core.

use std::sync::Arc;

use uuid::Uuid;

use super::{
    History,
    import_log::{Import, ImportLog},
};
use crate::{
    services::{
        class_rules::check_may_meet_strangers,
        idempotency::{IdempotencyClaim, replay_or},
        limits::Limits,
    },
    store::{Store, Tx},
    support::{heavy_reads::Reader, net::Address, time::Millis},
    wire::{Code, ImportReport, Match, Problem},
};

/// One commit holds this many matches at most, and ends early with the one that brings it to so many moves. On SQLite
/// every move waits for it.
const MATCHES_AT_ONCE: usize = 16;
const MOVES_AT_ONCE: usize = 1000;

/// Where one match of a file is now.
struct Placed {
    id: Uuid,
    is_new: bool,
}

fn next_batch(imports: &mut impl Iterator<Item = (Millis, Import)>) -> Option<Vec<(Millis, Import)>> {
    let mut batch = Vec::new();
    let mut moves = 0;
    while batch.len() < MATCHES_AT_ONCE
        && moves < MOVES_AT_ONCE
        && let Some((at, import)) = imports.next()
    {
        moves += import.move_count();
        batch.push((at, import));
    }
    (!batch.is_empty()).then_some(batch)
}

async fn write_log(tx: &mut Tx, log: &ImportLog) -> Result<(), Problem> {
    tx.append_new(&log.appends).await?;
    Ok(tx.add_fingerprint((log.at, log.id), &log.fingerprint).await?)
}

/// Stores those that are not in the importer's history yet.
async fn store_new(
    store: &Store,
    limits: &Limits,
    importer: Uuid,
    logs: Vec<ImportLog>,
) -> Result<Vec<Placed>, Problem> {
    let exported = Vec::from_iter(logs.iter().filter_map(|log| log.exported_id));
    let own = store.own_matches_among(importer, &exported).await?;
    let fingerprints = Vec::from_iter(logs.iter().map(|log| log.fingerprint));
    // With the importer locked, two copies of a request can't both find a match new.
    let (_locked, mut tx) = limits.player_locks.begin_unless_barred(store, importer).await?;
    let mut known = tx.imports_with(importer, &fingerprints).await?;
    let mut placed = Vec::new();
    let mut bytes = 0;
    for log in logs {
        let earlier = log.exported_id.filter(|id| own.contains(id)).or(known.get(&log.fingerprint[..]).copied());
        if earlier.is_none() {
            limits.storage.admit_bulk(importer)?;
            write_log(&mut tx, &log).await?;
            known.insert(log.fingerprint.to_vec(), log.id);
            bytes += log.bytes;
        }
        placed.push(Placed { id: earlier.unwrap_or(log.id), is_new: earlier.is_none() });
    }
    tx.commit().await?;
    limits.storage.charge(importer, bytes);
    Ok(placed)
}

impl History {
    /// Stores one record, even if the importer has it already.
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

    async fn admit_import(&self, importer: Uuid, limits: &Limits) -> Result<(), Problem> {
        limits.new_rooms.admit(&importer)?;
        // The record would be listed, with the names in it.
        if self.settings.current().lists_all_matches {
            check_may_meet_strangers(&self.store, importer).await?;
        }
        Ok(())
    }

    /// Gives the match's id.
    async fn store_record(
        &self,
        file: Vec<u8>,
        importer: Uuid,
        reader: Reader,
        limits: Arc<Limits>,
        claim: Option<IdempotencyClaim>,
    ) -> Result<Uuid, Problem> {
        self.admit_import(importer, &limits).await?;
        let History { store, heavy_reads, .. } = self.clone();
        let import = async move {
            limits.storage.admit_bulk(importer)?;
            let now = store.now();
            let log = heavy_reads.compute(move || Import::of_record(&file)?.into_log(importer, now)).await??;
            limits.storage.charge(importer, log.bytes);
            let mut tx = store.begin().await?;
            if let Some(earlier) = tx.save_answer(claim.as_ref(), &log.id, now).await? {
                return Ok(earlier);
            }
            write_log(&mut tx, &log).await?;
            tx.commit().await?;
            Ok(log.id)
        };
        self.heavy_reads.in_turn(reader, import).await
    }

    /// Checks the whole file, and then stores it a batch at a time. If that is cut short, sending the file again stores
    /// the rest.
    pub(crate) async fn import_file(
        &self,
        file: Vec<u8>,
        importer: Uuid,
        address: Address,
        limits: Arc<Limits>,
    ) -> Result<ImportReport, Problem> {
        self.admit_import(importer, &limits).await?;
        let reader = Reader::new(address, Some(importer)).in_bulk();
        let imports = self.heavy_reads.compute_in_turn(reader, move || Import::all_in(&file)).await?;
        // Each is a millisecond older than the one before, so that a list keeps the file's order.
        let now = self.store.now();
        let times = (now - imports.len() as Millis + 1..now + 1).rev();
        let mut imports = times.zip(imports);
        let mut placed = Vec::new();
        while let Some(batch) = next_batch(&mut imports) {
            let History { store, heavy_reads, .. } = self.clone();
            let limits = limits.clone();
            let to_logs = move || -> Result<Vec<ImportLog>, Problem> {
                batch.into_iter().map(|(at, import)| import.into_log(importer, at)).collect()
            };
            let store_batch = async move {
                let logs = heavy_reads.compute(to_logs).await??;
                store_new(&store, &limits, importer, logs).await
            };
            placed.extend(self.heavy_reads.in_turn(reader, store_batch).await?);
        }
        let added = placed.iter().filter(|placed| placed.is_new).count();
        Ok(ImportReport {
            added,
            known: placed.len() - added,
            matches: placed.iter().map(|placed| placed.id).collect(),
        })
    }

    pub(crate) async fn delete_import(&self, id: Uuid, importer: Uuid, address: Address) -> Result<(), Problem> {
        let store = self.store.clone();
        let delete = async move {
            let Some(own) = store.imported_match(id).await?.filter(|found| found.importer == importer) else {
                return Err(Code::NotFound.because(format!("you have imported no match {id}")));
            };
            Ok(store.delete_imports(importer, &[own.key]).await?)
        };
        self.heavy_reads.in_turn(Reader::new(address, Some(importer)), delete).await
    }

    pub(crate) async fn delete_all_imports(&self, importer: Uuid, address: Address) -> Result<(), Problem> {
        let reader = Reader::new(address, Some(importer)).in_bulk();
        loop {
            let store = self.store.clone();
            let delete_some = async move {
                let imports = store.some_imports_of(importer, MATCHES_AT_ONCE as u32).await?;
                store.delete_imports(importer, &imports).await?;
                Ok(imports.len())
            };
            if self.heavy_reads.in_turn(reader, delete_some).await? < MATCHES_AT_ONCE {
                return Ok(());
            }
        }
    }
}
