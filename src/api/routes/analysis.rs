//! Analysis, reviews and puzzles.

use axum::{Json, extract::State};
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            body::Body,
            extract::{Address, Caller, Id, Path, Query},
        },
    },
    rules::GameKind,
    services::analysis::PuzzleId,
    wire::{Analysis, Line, Problem, Puzzle, Review},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(analyse))
        .routes(routes!(get_review))
        .routes(routes!(get_daily_puzzle))
        .routes(routes!(get_random_puzzle))
        .routes(routes!(get_puzzle))
}

/// The value of every legal move, after any moves from any setup. The engine thinks for 1.5 s at most.
#[utoipa::path(post, path = "/analysis", tag = "engine", request_body = Line, security((), ("token" = [])), responses((status = 200, body = Analysis)))]
async fn analyse(
    State(app): State<App>,
    address: Address,
    caller: Option<Caller>,
    Body(line): Body<Line>,
) -> Result<Json<Analysis>, Problem> {
    app.limits.analyses.admit(&address)?;
    app.analyses.analyse(&line, caller.map(|caller| caller.player.id)).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ReviewWait {
    /// How long to wait for tables that the server is building. Left out, it is the most.
    #[param(maximum = 20000)]
    wait_ms: Option<u32>,
}

/// The review of a finished match. It is computed in 6 s at most and stored, and is made again when the server knows
/// more.
#[utoipa::path(get, path = "/matches/{id}/review", tag = "engine", params(("id" = uuid::Uuid, Path), ReviewWait), security((), ("token" = [])), responses((status = 200, body = Review)))]
async fn get_review(
    State(app): State<App>,
    address: Address,
    caller: Option<Caller>,
    Id(id): Id,
    Query(query): Query<ReviewWait>,
) -> Result<Json<Review>, Problem> {
    app.limits.analyses.admit(&address)?;
    app.analyses.review(id, caller.map(|caller| caller.player.id), query.wait_ms).await.map(Json)
}

async fn puzzle(app: &App, address: Address, game: GameKind, id: PuzzleId) -> Result<Json<Puzzle>, Problem> {
    app.limits.analyses.admit(&address)?;
    app.analyses.puzzle(game, id).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Day {
    /// Such as `2026-01-31`. Left out, it is today in UTC.
    #[param(value_type = Option<String>, format = Date)]
    date: Option<Date>,
}

/// The puzzle of the day, which grows harder from Monday to Sunday.
#[utoipa::path(get, path = "/puzzles/{game}/daily", tag = "engine", params(("game" = GameKind, Path), Day), responses((status = 200, body = Puzzle)))]
async fn get_daily_puzzle(
    State(app): State<App>,
    address: Address,
    Path(game): Path<GameKind>,
    Query(day): Query<Day>,
) -> Result<Json<Puzzle>, Problem> {
    let date = day.date.unwrap_or_else(|| TimeZone::UTC.to_datetime(Timestamp::now()).date());
    puzzle(&app, address, game, PuzzleId::daily(date)).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Difficulty {
    /// Left out, it is drawn by lot.
    #[param(minimum = 1, maximum = 5)]
    difficulty: Option<u8>,
}

/// A new puzzle each time.
#[utoipa::path(get, path = "/puzzles/{game}/random", tag = "engine", params(("game" = GameKind, Path), Difficulty), responses((status = 200, body = Puzzle)))]
async fn get_random_puzzle(
    State(app): State<App>,
    address: Address,
    Path(game): Path<GameKind>,
    Query(query): Query<Difficulty>,
) -> Result<Json<Puzzle>, Problem> {
    puzzle(&app, address, game, PuzzleId::random(query.difficulty)?).await
}

/// The puzzle with this id.
#[utoipa::path(get, path = "/puzzles/{game}/{id}", tag = "engine", params(("game" = GameKind, Path), ("id" = String, Path)), responses((status = 200, body = Puzzle)))]
async fn get_puzzle(
    State(app): State<App>,
    address: Address,
    Path((game, id)): Path<(GameKind, String)>,
) -> Result<Json<Puzzle>, Problem> {
    puzzle(&app, address, game, id.parse()?).await
}
