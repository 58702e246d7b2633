//! A class's progress.

use axum::{Json, extract::State, response::IntoResponse};
use serde::Deserialize;
use utoipa_axum::{router::OpenApiRouter, routes};
use uuid::Uuid;

use crate::{
    api::{
        App,
        transport::{
            download::{Downloader, attachment},
            extract::{Address, Caller, Id, Paging, Path, Query},
        },
    },
    wire::{Problem, Progress, ProgressFilter, PupilGames, PupilPractice},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(get_progress))
        .routes(routes!(get_progress_sheet))
        .routes(routes!(list_pupil_matches))
        .routes(routes!(get_pupil_practice))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TotalsQuery {
    #[serde(flatten)]
    filter: ProgressFilter,
    pupil: Option<Uuid>,
}

/// Each pupil's games, results, time played, puzzles and lessons. For the class's teachers.
#[utoipa::path(
    get, path = "/classes/{id}/progress", tag = "classes", security(("token" = [])),
    params(("id" = Uuid, Path), ProgressFilter, ("pupil" = Option<Uuid>, Query, nullable = false, description = "Only this pupil.")),
    responses((status = 200, body = Progress)),
)]
async fn get_progress(
    State(app): State<App>,
    address: Address,
    caller: Caller,
    Id(id): Id,
    Query(asked): Query<TotalsQuery>,
) -> Result<Json<Progress>, Problem> {
    let progress = app.history.progress_of(id, caller.player.id, address, &asked.filter).await?;
    progress.totals(asked.pupil).await.map(Json)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SheetQuery {
    #[serde(flatten)]
    filter: ProgressFilter,
    #[serde(default)]
    decimal_comma: bool,
}

/// A class's progress, for a spreadsheet.
#[utoipa::path(
    get, path = "/classes/{id}/progress.csv", tag = "classes", security(("token" = [])),
    params(("id" = Uuid, Path), ProgressFilter, ("decimal_comma" = Option<bool>, Query, nullable = false, description = "Write 2,5 for 2.5, and semicolons between cells.")),
    responses((status = 200, content_type = "text/csv", body = String)),
)]
async fn get_progress_sheet(
    State(app): State<App>,
    address: Address,
    Downloader(caller): Downloader,
    Id(id): Id,
    Query(asked): Query<SheetQuery>,
) -> Result<impl IntoResponse, Problem> {
    let progress = app.history.progress_of(id, caller.player.id, address, &asked.filter).await?;
    let (name, sheet) = progress.sheet(asked.decimal_comma).await?;
    Ok((attachment("text/csv; charset=utf-8", "progress.csv", Some(&format!("{name} progress.csv"))), sheet))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GamesQuery {
    #[serde(flatten)]
    filter: ProgressFilter,
    limit: Option<u32>,
    cursor: Option<String>,
}

/// The games that a pupil's progress counts, newest first.
#[utoipa::path(
    get, path = "/classes/{id}/pupils/{player}/matches", tag = "classes", security(("token" = [])),
    params(("id" = Uuid, Path), ("player" = Uuid, Path), ProgressFilter, Paging),
    responses((status = 200, body = PupilGames)),
)]
async fn list_pupil_matches(
    State(app): State<App>,
    address: Address,
    caller: Caller,
    Path((id, pupil)): Path<(Uuid, Uuid)>,
    Query(asked): Query<GamesQuery>,
) -> Result<Json<PupilGames>, Problem> {
    let progress = app.history.progress_of(id, caller.player.id, address, &asked.filter).await?;
    progress.games_of(pupil, asked.limit, asked.cursor.as_deref()).await.map(Json)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PracticeQuery {
    #[serde(flatten)]
    filter: ProgressFilter,
}

/// The puzzles and lessons that a pupil's progress counts.
#[utoipa::path(
    get, path = "/classes/{id}/pupils/{player}/practice", tag = "classes", security(("token" = [])),
    params(("id" = Uuid, Path), ("player" = Uuid, Path), ProgressFilter),
    responses((status = 200, body = PupilPractice)),
)]
async fn get_pupil_practice(
    State(app): State<App>,
    address: Address,
    caller: Caller,
    Path((id, pupil)): Path<(Uuid, Uuid)>,
    Query(asked): Query<PracticeQuery>,
) -> Result<Json<PupilPractice>, Problem> {
    let progress = app.history.progress_of(id, caller.player.id, address, &asked.filter).await?;
    progress.practice_of(pupil).await.map(Json)
}
