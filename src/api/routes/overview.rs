//! The admin page's overview.

use axum::{Json, extract::State};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            extract::{Address, Query},
            staff::Administrator,
        },
    },
    support::heavy_reads::Reader,
    wire::{DailyCounts, DailyCountsQuery, PlayingNow, Problem, ServerStatus},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(get_server_status))
        .routes(routes!(get_playing_now))
        .routes(routes!(get_daily_counts))
}

/// The version, the use of the disk, and what is wrong on any node. For an administrator.
#[utoipa::path(get, path = "/admin/status", tag = "admin", security(("token" = [])), responses((status = 200, body = ServerStatus)))]
async fn get_server_status(State(app): State<App>, _: Administrator) -> Result<Json<ServerStatus>, Problem> {
    app.overview.status().await.map(Json)
}

/// The games under way. For an administrator.
#[utoipa::path(get, path = "/admin/playing", tag = "admin", security(("token" = [])), responses((status = 200, body = PlayingNow)))]
async fn get_playing_now(
    State(app): State<App>,
    _: Administrator,
    address: Address,
) -> Result<Json<PlayingNow>, Problem> {
    app.overview.playing_now(Reader::new(address, None)).await.map(Json)
}

/// The games and players of each day. For an administrator.
#[utoipa::path(
    get, path = "/admin/daily-counts", tag = "admin", security(("token" = [])), params(DailyCountsQuery),
    responses((status = 200, body = DailyCounts)),
)]
async fn get_daily_counts(
    State(app): State<App>,
    _: Administrator,
    address: Address,
    Query(query): Query<DailyCountsQuery>,
) -> Result<Json<DailyCounts>, Problem> {
    app.overview.daily_counts(query, Reader::new(address, None)).await.map(Json)
}
