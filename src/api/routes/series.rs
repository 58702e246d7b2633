//! Tournaments that one field plays on several boards.

use axum::{Json, extract::State, http::StatusCode, response::IntoResponse};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            download::attachment,
            extract::{Address, Caller, Id, Query},
            reply::no_content,
        },
    },
    support::heavy_reads::Reader,
    wire::{Problem, Series, SheetStyle},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(get_series, delete_series)).routes(routes!(get_series_sheet))
}

/// One table of the results on all the boards of a series.
///
/// To make a series, give `later_boards` to `POST /tournaments`. That tournament's id is also the series' id. Enter
/// the agents and start it as usual. As each board finishes, its entrants go on to a new tournament on the next.
#[utoipa::path(get, path = "/series/{id}", tag = "tournaments", params(("id" = Uuid, Path)), responses((status = 200, body = Series)))]
async fn get_series(State(app): State<App>, address: Address, Id(id): Id) -> Result<Json<Series>, Problem> {
    app.tournaments.series(id, Reader::new(address, None)).await.map(Json)
}

/// A series' table, for a spreadsheet.
///
/// A name that would run as a formula gets an apostrophe before it.
#[utoipa::path(get, path = "/series/{id}/results.csv", tag = "tournaments", params(("id" = Uuid, Path), SheetStyle), responses((status = 200, content_type = "text/csv", body = String)))]
async fn get_series_sheet(
    State(app): State<App>,
    address: Address,
    Id(id): Id,
    Query(style): Query<SheetStyle>,
) -> Result<impl IntoResponse, Problem> {
    let (name, sheet) = app.tournaments.series_sheet(id, style.decimal_comma, Reader::new(address, None)).await?;
    Ok((attachment("text/csv; charset=utf-8", "results.csv", Some(&format!("{name}.csv"))), sheet))
}

/// Delete all the tournaments of a series. For the organiser.
///
/// Games in progress are aborted, and all its games stay in their players' histories.
#[utoipa::path(delete, path = "/series/{id}", tag = "tournaments", params(("id" = Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn delete_series(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<StatusCode, Problem> {
    app.tournaments.delete_series(id, caller.player.id).await.map(no_content)
}
