//! History: lists, matches, positions, records and totals.

use axum::{Json, extract::State, response::IntoResponse};
use utoipa_axum::{router::OpenApiRouter, routes};
use uuid::Uuid;

use crate::{
    api::{
        App,
        transport::{
            body::Body,
            download::{Downloader, attachment},
            extract::{Address, Caller, Id, Path, Query, Viewer},
            reply::JSON,
        },
    },
    support::heavy_reads::Reader,
    wire::{
        Line, Match, MatchFilter, MatchPage, PastOpponentFilter, PastOpponentPage, Problem, Replay, Standing, Totals,
        TotalsFilter,
    },
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_matches))
        .routes(routes!(export_matches))
        .routes(routes!(get_match))
        .routes(routes!(get_record))
        .routes(routes!(list_positions))
        .routes(routes!(get_position))
        .routes(routes!(play_line))
        .routes(routes!(get_totals))
        .routes(routes!(list_past_opponents))
}

/// Finished matches, newest first.
///
/// They are the caller's own, and those that are public or rated. With `tournament`, they are all of its games. Others'
/// matches are left out if they were taken down, or if a class-only pupil played in them; a tournament's organiser gets
/// its pupils' games too. Pass a page's `next` as `cursor` to get the following page.
#[utoipa::path(get, path = "/matches", tag = "history", params(MatchFilter), security((), ("token" = [])), responses((status = 200, body = MatchPage)))]
async fn list_matches(
    State(app): State<App>,
    address: Address,
    caller: Option<Caller>,
    Query(filter): Query<MatchFilter>,
) -> Result<Json<MatchPage>, Problem> {
    app.history.matches(&filter, Reader::new(address, caller.map(|caller| caller.player.id))).await.map(Json)
}

/// The matches of `GET /matches` in full, streamed one to a line.
#[utoipa::path(
    get, path = "/matches/export", tag = "history", params(MatchFilter), security((), ("token" = [])),
    responses((status = 200, description = "Each line is a `Match`. If damaged ones are left out, the last line has their number as `left_out`. If that leaves no line, the header `Melonpit-Left-Out` has it.", body = String, content_type = "application/x-ndjson")),
)]
async fn export_matches(
    State(app): State<App>,
    address: Address,
    caller: Option<Downloader>,
    Query(filter): Query<MatchFilter>,
) -> Result<impl IntoResponse, Problem> {
    app.limits.exports.admit(&address)?;
    let export = app.history.export(&filter, Reader::new(address, caller.map(|caller| caller.0.player.id))).await?;
    let left_out = export.left_out_without_lines.map(|count| [("melonpit-left-out", count)]);
    let headers = attachment("application/x-ndjson", "melonpit-matches.ndjson", None);
    Ok((headers, left_out, axum::body::Body::from_stream(export.lines)))
}

/// One match, move by move, finished or not.
///
/// `times_ms` and `spent_ms` have an entry for each of `moves`. `notes` marks the moves that the server chose for an
/// agent, and holds agents' comments once the match is over.
#[utoipa::path(get, path = "/matches/{id}", tag = "history", params(("id" = Uuid, Path)), responses((status = 200, body = Match)))]
async fn get_match(State(app): State<App>, address: Address, Id(id): Id) -> Result<impl IntoResponse, Problem> {
    Ok((JSON, app.history.match_as_json(id, Reader::new(address, None)).await?))
}

/// A match as a text record.
#[utoipa::path(get, path = "/matches/{id}/record", tag = "history", params(("id" = Uuid, Path)), responses((status = 200, body = String, content_type = "text/plain")))]
async fn get_record(State(app): State<App>, address: Address, Id(id): Id) -> Result<impl IntoResponse, Problem> {
    let headers = attachment("text/plain; charset=utf-8", &format!("melonpit-{id}.txt"), None);
    Ok((headers, app.history.record(id, Reader::new(address, None)).await?))
}

/// Every position of a match.
#[utoipa::path(get, path = "/matches/{id}/positions", tag = "history", params(("id" = Uuid, Path)), responses((status = 200, body = Replay)))]
async fn list_positions(State(app): State<App>, address: Address, Id(id): Id) -> Result<impl IntoResponse, Problem> {
    Ok((JSON, axum::body::Body::from_stream(app.history.positions(id, Reader::new(address, None)).await?)))
}

/// The position after `ply` moves of a match.
#[utoipa::path(get, path = "/matches/{id}/positions/{ply}", tag = "history", params(("id" = Uuid, Path), ("ply" = u32, Path)), responses((status = 200, body = Standing)))]
async fn get_position(
    State(app): State<App>,
    address: Address,
    Path((id, ply)): Path<(Uuid, usize)>,
) -> Result<Json<Standing>, Problem> {
    app.history.position(id, ply, Reader::new(address, None)).await.map(Json)
}

/// The position after any moves from any setup. Nothing is stored.
#[utoipa::path(post, path = "/positions", tag = "history", request_body = Line, responses((status = 200, body = Standing)))]
async fn play_line(
    State(app): State<App>,
    address: Address,
    Body(line): Body<Line>,
) -> Result<Json<Standing>, Problem> {
    app.history.play_line(line, Reader::new(address, None)).await.map(Json)
}

/// A player's wins, draws and losses in each game, unlisted matches included.
#[utoipa::path(get, path = "/players/{id}/totals", tag = "history", params(("id" = Uuid, Path), TotalsFilter), security((), ("token" = [])), responses((status = 200, body = Totals)))]
async fn get_totals(
    State(app): State<App>,
    address: Address,
    Viewer(viewer): Viewer,
    Id(id): Id,
    Query(filter): Query<TotalsFilter>,
) -> Result<Json<Totals>, Problem> {
    app.history.totals(id, filter, Reader::new(address, viewer)).await.map(Json)
}

/// Everyone whom a player has played, in the finished matches that the caller may list.
#[utoipa::path(get, path = "/players/{id}/opponents", tag = "history", params(("id" = Uuid, Path), PastOpponentFilter), security((), ("token" = [])), responses((status = 200, body = PastOpponentPage)))]
async fn list_past_opponents(
    State(app): State<App>,
    address: Address,
    Viewer(viewer): Viewer,
    Id(id): Id,
    Query(filter): Query<PastOpponentFilter>,
) -> Result<Json<PastOpponentPage>, Problem> {
    app.history.opponents(id, filter, Reader::new(address, viewer)).await.map(Json)
}
