//! Reports, and the moderators' queue.

use axum::{Json, extract::State, http::StatusCode};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            body::Body,
            extract::{Address, Caller, Id, Query},
            reply::no_content,
            staff::Moderator,
        },
    },
    wire::{Moderation, NewReport, Problem, ReportDecision, ReportPage},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(get_moderation))
        .routes(routes!(file_report))
        .routes(routes!(list_reports))
        .routes(routes!(close_report))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct ReportFilter {
    /// The closed ones, and not the open ones.
    closed: Option<bool>,
    /// A page holds 20 at most, whatever this says.
    #[param(minimum = 1, maximum = 200)]
    limit: Option<u32>,
    /// The `next` of the page before.
    cursor: Option<String>,
}

/// Whether anyone would read a report.
#[utoipa::path(get, path = "/moderation", tag = "reports", responses((status = 200, body = Moderation)))]
async fn get_moderation(State(app): State<App>) -> Result<Json<Moderation>, Problem> {
    app.reports.moderation().await.map(Json)
}

/// Report a line of chat, a name, a game or a tournament. Moderators are shown the chat around it that the caller can
/// hear. A repeat makes no second report.
#[utoipa::path(post, path = "/reports", tag = "reports", request_body = NewReport, security(("token" = [])), responses((status = 204)))]
async fn file_report(
    State(app): State<App>,
    caller: Caller,
    address: Address,
    Body(new): Body<NewReport>,
) -> Result<StatusCode, Problem> {
    app.reports.file(caller.player.id, address, new).await.map(no_content)
}

/// The queue of reports. For a moderator. Only an administrator gets those about moderators and administrators.
#[utoipa::path(get, path = "/admin/reports", tag = "admin", params(ReportFilter), security(("token" = [])), responses((status = 200, body = ReportPage)))]
async fn list_reports(
    State(app): State<App>,
    Moderator(actor): Moderator,
    Query(ReportFilter { closed, limit, cursor }): Query<ReportFilter>,
) -> Result<Json<ReportPage>, Problem> {
    app.reports.page(actor, closed.unwrap_or(false), limit, cursor.as_deref()).await.map(Json)
}

/// Close a report, by taking its subject down or by dismissing it. The first decision holds. For a moderator.
#[utoipa::path(put, path = "/admin/reports/{id}/outcome", tag = "admin", params(("id" = uuid::Uuid, Path)), request_body = ReportDecision, security(("token" = [])), responses((status = 204)))]
async fn close_report(
    State(app): State<App>,
    Moderator(actor): Moderator,
    Id(id): Id,
    Body(decision): Body<ReportDecision>,
) -> Result<StatusCode, Problem> {
    app.reports.close(actor, id, decision.outcome).await.map(no_content)
}
