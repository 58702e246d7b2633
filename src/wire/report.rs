use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{ChatLine, Player};

/// What can be reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ReportKind {
    Line,
    Name,
    Game,
    Tournament,
}

/// Why. The set may grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ReportReason {
    Offensive,
    Harassment,
    Spam,
    Cheating,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ReportOutcome {
    TakenDown,
    Dismissed,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Moderation {
    /// Without a moderator or an administrator, reports are refused.
    pub has_moderators: bool,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"kind": "name", "subject": "7c9e6679-7425-40de-944b-e07fc1f90ae7", "reason": "offensive"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewReport {
    pub kind: ReportKind,
    /// The id of the line, the player, the room or the tournament.
    pub subject: Uuid,
    /// Where a line was said. Only for a line.
    pub room: Option<Uuid>,
    pub reason: ReportReason,
    /// Up to 500 characters.
    pub note: Option<String>,
}

/// All that has been reported of one thing.
#[derive(Serialize, ToSchema)]
pub(crate) struct Report {
    pub id: Uuid,
    pub kind: ReportKind,
    /// The id of the line, the player, the room or the tournament.
    pub subject: Uuid,
    /// Where a line was said.
    #[schema(required)]
    pub room: Option<Uuid>,
    /// The player's or the tournament's name as it was reported, or an import's names and date. Otherwise empty.
    pub name: String,
    /// Whom it is about.
    pub players: Vec<ReportedPlayer>,
    /// Oldest first.
    pub complaints: Vec<Complaint>,
    /// The chat around a line or in a game, as it was when reported, and only what a reporter could hear. Oldest first.
    pub chat: Vec<ChatLine>,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
    /// An open report has one only while it is being carried out.
    #[schema(required)]
    pub outcome: Option<ReportOutcome>,
    #[schema(required)]
    pub closed_by: Option<Player>,
    #[schema(required, value_type = Option<String>, format = DateTime)]
    pub closed_at: Option<Timestamp>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct ReportedPlayer {
    /// As they are now.
    pub player: Player,
    /// Their name at the time of the report.
    pub reported_as: String,
}

/// One player's part in a report.
#[derive(Serialize, ToSchema)]
pub(crate) struct Complaint {
    pub from: Player,
    pub reason: ReportReason,
    /// May be empty.
    pub note: String,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
}

/// One page of reports: the open ones oldest first, or the closed ones latest first.
#[derive(Serialize, ToSchema)]
pub(crate) struct ReportPage {
    pub reports: Vec<Report>,
    /// How many open reports the caller's queue has.
    pub open: u32,
    /// The `cursor` of the next page, or null after the last.
    #[schema(required)]
    pub next: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"outcome": "dismissed"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct ReportDecision {
    pub outcome: ReportOutcome,
}
