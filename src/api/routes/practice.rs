//! The puzzles that a player has tried, and the lessons that they have finished.

use axum::{Json, extract::State, http::StatusCode};
use jiff::civil::Date;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            body::Body,
            extract::{Address, Caller, Path, Query},
            reply::no_content,
        },
    },
    rules::GameKind,
    services::analysis::PuzzleId,
    wire::{FinishedLessons, NewFinishedLesson, NewPuzzleAttempt, Problem, Puzzle, PuzzleRecord},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(get_next_puzzle))
        .routes(routes!(get_puzzle_record))
        .routes(routes!(record_puzzle_attempt))
        .routes(routes!(list_lessons, finish_lesson))
}

fn read_id(text: Option<String>) -> Result<Option<PuzzleId>, Problem> {
    text.as_deref().map(str::parse).transpose()
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct NextQuery {
    /// Left out, it suits the caller's rating, or a newcomer's.
    #[param(minimum = 1, maximum = 5)]
    difficulty: Option<u8>,
    /// The id of the puzzle in hand, which is never the answer.
    after: Option<String>,
}

/// A puzzle that the caller has not tried. Asking stores nothing.
#[utoipa::path(get, path = "/puzzles/{game}/next", tag = "engine", params(("game" = GameKind, Path), NextQuery), security((), ("token" = [])), responses((status = 200, body = Puzzle)))]
async fn get_next_puzzle(
    State(app): State<App>,
    address: Address,
    caller: Option<Caller>,
    Path(game): Path<GameKind>,
    Query(asked): Query<NextQuery>,
) -> Result<Json<Puzzle>, Problem> {
    app.limits.analyses.admit(&address)?;
    let player = caller.map(|caller| caller.player.id);
    let after = read_id(asked.after)?;
    let id = app.practice.next_puzzle(player, game, asked.difficulty, after).await?;
    app.analyses.puzzle(game, id).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct RecordQuery {
    /// The caller's own date, such as `2026-01-31`. Left out, it is today in UTC.
    #[param(value_type = Option<String>, format = Date)]
    date: Option<Date>,
    /// The id of the puzzle that `attempt` tells of.
    puzzle: Option<String>,
}

/// The caller's puzzle rating, their streak, and how they did at the day's puzzle.
#[utoipa::path(get, path = "/me/puzzles/{game}", tag = "engine", params(("game" = GameKind, Path), RecordQuery), security(("token" = [])), responses((status = 200, body = PuzzleRecord)))]
async fn get_puzzle_record(
    State(app): State<App>,
    caller: Caller,
    Path(game): Path<GameKind>,
    Query(asked): Query<RecordQuery>,
) -> Result<Json<PuzzleRecord>, Problem> {
    let puzzle = read_id(asked.puzzle)?;
    app.practice.puzzle_record(caller.player.id, game, asked.date, puzzle).await.map(Json)
}

/// Records a try. Only the first at each puzzle is rated, so sending it again changes nothing.
#[utoipa::path(post, path = "/me/puzzles/{game}/{id}/attempts", tag = "engine", params(("game" = GameKind, Path), ("id" = String, Path)), request_body = NewPuzzleAttempt, security(("token" = [])), responses((status = 200, body = PuzzleRecord)))]
async fn record_puzzle_attempt(
    State(app): State<App>,
    address: Address,
    caller: Caller,
    Path((game, id)): Path<(GameKind, String)>,
    Body(sent): Body<NewPuzzleAttempt>,
) -> Result<Json<PuzzleRecord>, Problem> {
    let id: PuzzleId = id.parse()?;
    if !sent.moves.is_empty() {
        app.limits.analyses.admit(&address)?;
    }
    app.practice.record_attempt(caller.player.id, game, id, &sent, &app.analyses).await.map(Json)
}

/// The lessons that the caller has finished.
#[utoipa::path(get, path = "/me/lessons", tag = "engine", security(("token" = [])), responses((status = 200, body = FinishedLessons)))]
async fn list_lessons(State(app): State<App>, caller: Caller) -> Result<Json<FinishedLessons>, Problem> {
    app.practice.lessons(caller.player.id).await.map(Json)
}

/// Records a lesson as finished. Sending it again changes nothing.
#[utoipa::path(post, path = "/me/lessons", tag = "engine", request_body = NewFinishedLesson, security(("token" = [])), responses((status = 204, description = "It is recorded.")))]
async fn finish_lesson(
    State(app): State<App>,
    caller: Caller,
    Body(finished): Body<NewFinishedLesson>,
) -> Result<StatusCode, Problem> {
    app.practice.finish_lesson(caller.player.id, &finished).await.map(no_content)
}
