//! Players' reports, and the queue in which moderators deal with them.
//!
//! A report holds copies of the chat that its reporters could hear, and moderators read no other private chat.

mod evidence;
mod queue;

use std::sync::Arc;

use uuid::Uuid;

use crate::{
    domain::names::as_one_line,
    services::{
        chat::Chat, limits::Limits, players::Players, rooms::Rooms, storage_budget::ROW_BYTES, takedowns::Takedowns,
        tournaments::Tournaments,
    },
    store::{Counted, Store, Tx},
    support::net::Address,
    wire::{Code, Moderation, NewReport, Problem},
};

const LONGEST_NOTE: usize = 500;
const MOST_OPEN: u32 = 10_000;
const MOST_OPEN_BY_ONE_PLAYER: u32 = 20;
/// A report that has so many takes no more. It is in the queue all the same.
const MOST_COMPLAINTS: u32 = 50;
const MOST_LINES: u32 = 100;

pub(crate) struct Reports {
    store: Store,
    rooms: Rooms,
    players: Arc<Players>,
    chat: Arc<Chat>,
    tournaments: Arc<Tournaments>,
    takedowns: Arc<Takedowns>,
    limits: Arc<Limits>,
}

fn checked_note(typed: &str) -> Result<String, Problem> {
    let note = as_one_line(typed);
    match note.chars().count() {
        0..=LONGEST_NOTE => Ok(note),
        length => Err(Code::BadRequest
            .because(format!("a note has at most {LONGEST_NOTE} characters, not {length}"))
            .with_cause("note_too_long")
            .with_value("most", LONGEST_NOTE)),
    }
}

impl Reports {
    pub(crate) fn new(
        store: Store,
        rooms: Rooms,
        players: Arc<Players>,
        chat: Arc<Chat>,
        tournaments: Arc<Tournaments>,
        takedowns: Arc<Takedowns>,
        limits: Arc<Limits>,
    ) -> Reports {
        Reports { store, rooms, players, chat, tournaments, takedowns, limits }
    }

    pub(crate) async fn moderation(&self) -> Result<Moderation, Problem> {
        Ok(Moderation { has_moderators: self.store.has_moderators().await? })
    }

    /// Doing it again makes no second report, but adds what has been said since.
    pub(crate) async fn file(&self, reporter: Uuid, address: Address, new: NewReport) -> Result<(), Problem> {
        let note = checked_note(new.note.as_deref().unwrap_or_default())?;
        self.limits.reports.admit(&reporter)?;
        self.limits.address_reports.admit(&address)?;
        self.limits.storage.admit(reporter)?;
        if !self.store.has_moderators().await? {
            return Err(Code::Forbidden
                .because("this site has no moderators, so nobody would read a report")
                .with_cause("no_moderators"));
        }
        let evidence = self.evidence(reporter, &new).await?;

        let (_locked, mut tx) = self.limits.player_locks.begin(&self.store, &[reporter]).await?;
        if tx.has_answered(reporter, &evidence.thing).await? {
            return Ok(());
        }
        let now = self.store.now();
        let new_id = Uuid::new_v4();
        let report = tx.open_report(&evidence.thing, new_id, now).await?;
        let size = tx.report_size(report, reporter).await?;
        if size.complaints >= MOST_COMPLAINTS {
            return Ok(());
        }
        let space = MOST_LINES.saturating_sub(size.lines) as usize;
        let lines = &evidence.lines[evidence.lines.len().saturating_sub(space)..];
        tx.set_complaint(report, reporter, new.reason, &note, now).await?;
        tx.add_evidence(report, &evidence.players, lines).await?;
        if self.limits.is_on {
            check_counts(&mut tx, reporter, report == new_id).await?;
        }
        tx.commit().await?;

        let texts = lines.iter().map(|(_, line)| &line.text).chain([&note, &evidence.thing.name]);
        self.limits.storage.charge(reporter, texts.map(|text| ROW_BYTES + text.len() as u64).sum());
        Ok(())
    }
}

/// Counts after the insert, so that a repeat is never refused.
async fn check_counts(tx: &mut Tx, reporter: Uuid, is_new_report: bool) -> Result<(), Problem> {
    if tx.count(Counted::OpenReports, reporter).await? > MOST_OPEN_BY_ONE_PLAYER {
        return Err(Code::Forbidden
            .because(format!("{MOST_OPEN_BY_ONE_PLAYER} of your reports are still waiting for a moderator"))
            .with_cause("too_many_reports")
            .with_value("most", MOST_OPEN_BY_ONE_PLAYER));
    }
    if is_new_report && tx.count_open_reports().await? > MOST_OPEN {
        return Err(Code::Forbidden.because("the moderators' queue is full").with_cause("report_queue_full"));
    }
    Ok(())
}
