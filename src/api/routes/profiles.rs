//! Profiles, ratings and leaderboards.

use axum::{Json, extract::State};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};
use uuid::Uuid;

use crate::{
    api::{
        App,
        transport::extract::{Id, Paging, Path, Query, Viewer},
    },
    rules::GameKind,
    wire::{Account, Leaderboard, PlayerList, Problem, Profile, RatingHistory},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(find_players))
        .routes(routes!(get_profile))
        .routes(routes!(list_rating_changes))
        .routes(routes!(get_leaderboard))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Search {
    /// How the name begins, in any case.
    name: Option<String>,
    /// Only people, or only bots.
    #[param(inline)]
    account: Option<Account>,
    /// 50 if left out.
    #[param(minimum = 1, maximum = 200)]
    limit: Option<u32>,
}

/// Find accounts by name. Guests are never listed.
#[utoipa::path(get, path = "/players", tag = "players", params(Search), responses((status = 200, body = PlayerList)))]
async fn find_players(State(app): State<App>, Query(search): Query<Search>) -> Result<Json<PlayerList>, Problem> {
    let players = app.players.search(&search.name.unwrap_or_default(), search.account, search.limit).await?;
    Ok(Json(PlayerList { players }))
}

/// A player, with their ratings. A class-only pupil is found only by their class.
#[utoipa::path(get, path = "/players/{id}", tag = "players", params(("id" = Uuid, Path)), security((), ("token" = [])), responses((status = 200, body = Profile)))]
async fn get_profile(State(app): State<App>, Viewer(viewer): Viewer, Id(id): Id) -> Result<Json<Profile>, Problem> {
    app.players.profile(id, viewer).await.map(Json)
}

/// What each rated match did to a player's rating, newest first.
#[utoipa::path(
    get, path = "/players/{id}/ratings/{game}", tag = "players",
    params(("id" = Uuid, Path), ("game" = GameKind, Path), Paging), security((), ("token" = [])), responses((status = 200, body = RatingHistory)),
)]
async fn list_rating_changes(
    State(app): State<App>,
    Viewer(viewer): Viewer,
    Path((id, game)): Path<(Uuid, GameKind)>,
    Query(page): Query<Paging>,
) -> Result<Json<RatingHistory>, Problem> {
    app.players.rating_history(id, viewer, game, page.limit, page.cursor.as_deref()).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct BoardPage {
    /// People, if left out. Bots have a board of their own.
    #[param(inline)]
    account: Option<Account>,
    /// 50 if left out.
    #[param(minimum = 1, maximum = 200)]
    limit: Option<u32>,
    /// The `next` of the page before.
    cursor: Option<String>,
}

/// The accounts that have a rating in a game, best first.
#[utoipa::path(get, path = "/leaderboards/{game}", tag = "players", params(("game" = GameKind, Path), BoardPage), responses((status = 200, body = Leaderboard)))]
async fn get_leaderboard(
    State(app): State<App>,
    Path(game): Path<GameKind>,
    Query(page): Query<BoardPage>,
) -> Result<Json<Leaderboard>, Problem> {
    let board = page.account.unwrap_or(Account::Person);
    app.players.leaderboard(game, board, page.limit, page.cursor.as_deref()).await.map(Json)
}
