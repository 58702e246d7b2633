//! Reading reports, and closing them.

use serde_json::json;
use uuid::Uuid;

use super::Reports;
use crate::{
    domain::staff::Actor,
    services::takedowns::sole,
    store::{ReportList, ReportedThing},
    support::paging::{cut_page, page_size, read_cursor, write_cursor},
    wire::{AuditAction, Code, Problem, ReportKind, ReportOutcome, ReportPage, StaffRole},
};

/// Each report comes with its chat and its notes.
const LARGEST_PAGE: u32 = 20;

impl Reports {
    /// A moderator is not shown those that they can't close, and so never learns who has reported them.
    pub(crate) async fn page(
        &self,
        actor: Actor,
        is_closed: bool,
        limit: Option<u32>,
        cursor: Option<&str>,
    ) -> Result<ReportPage, Problem> {
        let size = page_size(limit)?.min(LARGEST_PAGE);
        let list = ReportList { is_closed, has_staff: actor.role == StaffRole::Administrator };
        let mut found = self.store.reports(list, cursor.map(read_cursor).transpose()?, size + 1).await?;
        let next = cut_page(&mut found, size, |(at, report)| write_cursor((*at, report.id)));
        let open = self.store.count_reports(ReportList { is_closed: false, ..list }).await?;
        Ok(ReportPage { reports: found.into_iter().map(|(_, report)| report).collect(), open, next })
    }

    /// The first decision holds. The report stays open until that has been carried out, and a repeat carries on.
    pub(crate) async fn close(&self, actor: Actor, id: Uuid, outcome: ReportOutcome) -> Result<(), Problem> {
        let unknown = || Code::NotFound.because(format!("there is no report {id}"));
        let (thing, players) = self.store.reported_thing(id).await?.ok_or_else(unknown)?;
        self.takedowns.check_power_over(actor, &players).await?;
        if !self.store.decide_report(id, outcome).await? {
            return Err(Code::Forbidden
                .because("this report has been decided otherwise already")
                .with_cause("report_decided"));
        }
        if outcome == ReportOutcome::TakenDown
            && let Err(problem) = self.take_down(actor, &thing).await
        {
            match problem.code {
                // It is gone already.
                Code::NotFound => {}
                Code::Unavailable => return Err(problem),
                _ => {
                    self.store.undo_decision(id).await?;
                    return Err(problem);
                }
            }
        }
        let now = self.store.now();
        let mut tx = self.store.begin().await?;
        if tx.close_report(id, outcome, actor, now).await? {
            let details = json!({"kind": thing.kind, "outcome": outcome});
            tx.audit(actor, AuditAction::CloseReport, sole(&players), details, now).await?;
        }
        Ok(tx.commit().await?)
    }

    async fn take_down(&self, actor: Actor, thing: &ReportedThing) -> Result<(), Problem> {
        let ReportedThing { kind, subject, room, name } = thing;
        match kind {
            ReportKind::Line => self.takedowns.line(actor, room.unwrap_or_default(), *subject).await,
            // Nobody has reported the name that they have now.
            ReportKind::Name if self.players.record(*subject).await?.player.name != *name => Ok(()),
            ReportKind::Name => self.players.force_name(actor, *subject, None).await.map(drop),
            ReportKind::Game => self.takedowns.game(actor, *subject).await,
            ReportKind::Tournament => self.takedowns.tournament(actor, *subject).await,
        }
    }
}
