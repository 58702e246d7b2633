//! Taking down what a player has posted. The audit log's entry, and the closing of its reports, commit with each.

use std::sync::Arc;

use serde_json::json;
use uuid::Uuid;

use crate::{
    domain::{bots::bot_level, room::Room, staff::Actor},
    rules::{Outcome, Reason},
    services::{players::Players, rooms::Rooms, tournaments::Tournaments},
    store::{Store, database_is_down},
    wire::{AuditAction, Code, Problem, ReportKind},
};

pub(crate) struct Takedowns {
    store: Store,
    rooms: Rooms,
    players: Arc<Players>,
    tournaments: Arc<Tournaments>,
}

/// The audit log files an act under a player only if it concerns no other.
pub(super) fn sole(players: &[Uuid]) -> Option<Uuid> {
    players.first().copied().filter(|_| players.len() == 1)
}

impl Takedowns {
    pub(crate) fn new(store: Store, rooms: Rooms, players: Arc<Players>, tournaments: Arc<Tournaments>) -> Takedowns {
        Takedowns { store, rooms, players, tournaments }
    }

    pub(super) async fn check_power_over(&self, actor: Actor, players: &[Uuid]) -> Result<(), Problem> {
        for player in players {
            actor.check_power_over(self.store.protecting_role(*player).await?)?;
        }
        Ok(())
    }

    /// Those in its seats but for built-in bots, or whoever imported it.
    pub(super) async fn owners_of(&self, room: &Room) -> Result<Vec<Uuid>, Problem> {
        Ok(match room.settings.imported {
            Some(_) => Vec::from_iter(self.store.imported_match(room.id).await?.map(|found| found.importer)),
            None => room.players.into_iter().flatten().filter(|player| bot_level(*player).is_none()).collect(),
        })
    }

    /// Deletes it as its organiser would.
    pub(crate) async fn tournament(&self, actor: Actor, id: Uuid) -> Result<(), Problem> {
        let tournament = self.tournaments.summary(id).await?;
        let organiser = tournament.organiser.id;
        self.check_power_over(actor, &[organiser]).await?;
        self.tournaments.end_now(id).await?;
        let now = self.store.now();
        let mut tx = self.store.begin().await?;
        // Someone else has just deleted it.
        if tx.touch_tournament(id).await?.is_none() {
            return Ok(());
        }
        if !tx.delete_finished_tournament(id).await? {
            return Err(database_is_down());
        }
        tx.close_reports_of(ReportKind::Tournament, id, actor, now).await?;
        let details = json!({"tournament": id, "name": tournament.name});
        tx.audit(actor, AuditAction::TakeDownTournament, Some(organiser), details, now).await?;
        Ok(tx.commit().await?)
    }

    /// Takes it off the public lists, and aborts it unless it is over. A tournament counts it as any aborted game.
    pub(crate) async fn game(&self, actor: Actor, id: Uuid) -> Result<(), Problem> {
        let owners = self.owners_of(&self.rooms.room(id).await?).await?;
        self.check_power_over(actor, &owners).await?;
        let now = self.store.now();
        let mut tx = self.store.begin().await?;
        if tx.hide_match(id).await? {
            tx.audit(actor, AuditAction::TakeDownGame, sole(&owners), json!({"room": id}), now).await?;
        }
        tx.close_reports_of(ReportKind::Game, id, actor, now).await?;
        tx.commit().await?;
        // The journal commits the abort. It comes last, so that no game is aborted without an entry in the audit log.
        self.rooms.end(id, Outcome::no_winner(Reason::Aborted)).await
    }

    pub(crate) async fn line(&self, actor: Actor, room: Uuid, id: Uuid) -> Result<(), Problem> {
        let seats = self.rooms.room(room).await?.players;
        let now = self.store.now();
        let mut tx = self.store.begin().await?;
        let unknown = || Code::NotFound.because(format!("there is no line {id} in this room")).with_cause("line_gone");
        let author = tx.delete_line(room, seats, id, now).await?.ok_or_else(unknown)?;
        actor.check_power_over(tx.protecting_role(author).await?)?;
        tx.close_reports_of(ReportKind::Line, id, actor, now).await?;
        tx.audit(actor, AuditAction::TakeDownChatLine, Some(author), json!({"room": room}), now).await?;
        tx.commit().await?;
        self.players.changes.poll_now();
        Ok(())
    }
}
