//! Making, following and running tournaments.

use axum::{
    Json,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use utoipa_axum::{router::OpenApiRouter, routes};
use uuid::Uuid;

use crate::{
    api::{
        App,
        transport::{
            body::{Body, Idempotent},
            compression::AcceptsGzip,
            download::attachment,
            extract::{Address, Caller, Id, Paging, Path, PrefersMinimal, Query},
            organiser::Organiser,
            reply::{Created, created, no_content, prepared_json},
        },
    },
    support::heavy_reads::Reader,
    wire::{
        Ending, NewTournament, Problem, RoundToStart, Ruling, SheetStyle, Tournament, TournamentChange, TournamentPage,
        TournamentSummary, TournamentWait,
    },
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(create_tournament, list_public_tournaments))
        .routes(routes!(list_my_tournaments))
        .routes(routes!(get_tournament, change_tournament, delete_tournament))
        .routes(routes!(start_round))
        .routes(routes!(finish_tournament))
        .routes(routes!(rule_on_game))
        .routes(routes!(get_results_sheet))
}

/// Create a tournament, with the caller as its organiser.
#[utoipa::path(
    post, path = "/tournaments", tag = "tournaments", request_body = NewTournament, security(("token" = [])),
    params(("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A repeat within a day gets the same tournament.")),
    responses((status = 201, body = TournamentSummary)),
)]
async fn create_tournament(
    State(app): State<App>,
    Organiser(caller): Organiser,
    Idempotent(body, key): Idempotent<NewTournament>,
) -> Result<Created<TournamentSummary>, Problem> {
    app.tournaments.create(&caller.player, body, key.claim_for(&caller).as_ref()).await.map(created)
}

/// The public tournaments.
#[utoipa::path(get, path = "/tournaments", tag = "tournaments", params(Paging), responses((status = 200, body = TournamentPage)))]
async fn list_public_tournaments(
    State(app): State<App>,
    Query(page): Query<Paging>,
) -> Result<Json<TournamentPage>, Problem> {
    app.tournaments.list_public(page.limit, page.cursor.as_deref()).await.map(Json)
}

/// The tournaments that the caller organises or has entered.
#[utoipa::path(get, path = "/me/tournaments", tag = "tournaments", params(Paging), security(("token" = [])), responses((status = 200, body = TournamentPage)))]
async fn list_my_tournaments(
    State(app): State<App>,
    caller: Caller,
    Query(page): Query<Paging>,
) -> Result<Json<TournamentPage>, Problem> {
    app.tournaments.list_of(caller.player.id, page.limit, page.cursor.as_deref()).await.map(Json)
}

/// A tournament's standings, pairings and games: now, or after their next change.
#[utoipa::path(
    get, path = "/tournaments/{id}", tag = "tournaments", params(("id" = Uuid, Path), TournamentWait),
    responses((status = 200, body = Tournament), (status = 204, description = "No change yet: ask again.")),
)]
async fn get_tournament(
    State(app): State<App>,
    address: Address,
    AcceptsGzip(gzip): AcceptsGzip,
    Id(id): Id,
    Query(wait): Query<TournamentWait>,
) -> Result<Response, Problem> {
    let reader = Reader::new(address, None);
    let tournament = match wait.after {
        None => Some(app.tournaments.whole(id, gzip, reader).await?),
        // A stopping server ends the long poll as if nothing had changed.
        Some(after) => {
            let next = app.tournaments.whole_after(id, after, gzip, reader);
            app.stopping.run_until_cancelled(next).await.unwrap_or(Ok(None))?
        }
    };
    Ok(tournament.map_or_else(|| StatusCode::NO_CONTENT.into_response(), |pieces| prepared_json(pieces, gzip)))
}

/// The tournament as it stands after a command, unless the caller can do without.
async fn answer_command(app: &App, id: Uuid, address: Address, is_minimal: bool) -> Result<Response, Problem> {
    if is_minimal {
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    Ok(prepared_json(app.tournaments.whole(id, false, Reader::new(address, None)).await?, false))
}

/// Rename a tournament or change how it is run, or before the start change any setting. For the organiser.
#[utoipa::path(patch, path = "/tournaments/{id}", tag = "tournaments", params(("id" = Uuid, Path), ("Prefer" = Option<String>, Header, nullable = false, description = "With `return=minimal`, the answer is 204.")), request_body = TournamentChange, security(("token" = [])), responses((status = 200, body = Tournament), (status = 204)))]
async fn change_tournament(
    State(app): State<App>,
    caller: Caller,
    address: Address,
    PrefersMinimal(is_minimal): PrefersMinimal,
    Id(id): Id,
    Body(change): Body<TournamentChange>,
) -> Result<Response, Problem> {
    app.tournaments.adjust(id, caller.player.id, &change).await?;
    answer_command(&app, id, address, is_minimal).await
}

/// Delete a tournament. Games in progress are aborted, and all its games stay in their players' histories. For the
/// organiser.
#[utoipa::path(delete, path = "/tournaments/{id}", tag = "tournaments", params(("id" = Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn delete_tournament(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<StatusCode, Problem> {
    app.tournaments.delete(id, caller.player.id).await.map(no_content)
}

/// Begin the first round, or the next once the last is over. For the organiser.
#[utoipa::path(post, path = "/tournaments/{id}/start", tag = "tournaments", params(("id" = Uuid, Path), RoundToStart, ("Prefer" = Option<String>, Header, nullable = false, description = "With `return=minimal`, the answer is 204.")), security(("token" = [])), responses((status = 200, body = Tournament), (status = 204)))]
async fn start_round(
    State(app): State<App>,
    caller: Caller,
    address: Address,
    PrefersMinimal(is_minimal): PrefersMinimal,
    Id(id): Id,
    Query(asked): Query<RoundToStart>,
) -> Result<Response, Problem> {
    app.tournaments.start_round(id, caller.player.id, asked.round).await?;
    answer_command(&app, id, address, is_minimal).await
}

/// End a tournament early. Games in progress are aborted, unless it waits for them. For the organiser.
///
/// In a series no later board is played, unless `next_board` is true.
#[utoipa::path(post, path = "/tournaments/{id}/finish", tag = "tournaments", params(("id" = Uuid, Path), Ending, ("Prefer" = Option<String>, Header, nullable = false, description = "With `return=minimal`, the answer is 204.")), security(("token" = [])), responses((status = 200, body = Tournament), (status = 204)))]
async fn finish_tournament(
    State(app): State<App>,
    caller: Caller,
    address: Address,
    PrefersMinimal(is_minimal): PrefersMinimal,
    Id(id): Id,
    Query(ending): Query<Ending>,
) -> Result<Response, Problem> {
    app.tournaments.finish(id, caller.player.id, &ending).await?;
    answer_command(&app, id, address, is_minimal).await
}

/// Set or correct a game's result. For the organiser.
#[utoipa::path(put, path = "/tournaments/{id}/games/{room}/result", tag = "tournaments", params(("id" = Uuid, Path), ("room" = Uuid, Path), ("Prefer" = Option<String>, Header, nullable = false, description = "With `return=minimal`, the answer is 204.")), request_body = Ruling, security(("token" = [])), responses((status = 200, body = Tournament), (status = 204)))]
async fn rule_on_game(
    State(app): State<App>,
    caller: Caller,
    address: Address,
    PrefersMinimal(is_minimal): PrefersMinimal,
    Path((id, game)): Path<(Uuid, Uuid)>,
    Body(ruling): Body<Ruling>,
) -> Result<Response, Problem> {
    app.tournaments.rule_on_game(id, caller.player.id, game, ruling).await?;
    answer_command(&app, id, address, is_minimal).await
}

/// The standings and each round's results, for a spreadsheet.
#[utoipa::path(get, path = "/tournaments/{id}/results.csv", tag = "tournaments", params(("id" = Uuid, Path), SheetStyle), responses((status = 200, content_type = "text/csv", body = String)))]
async fn get_results_sheet(
    State(app): State<App>,
    address: Address,
    Id(id): Id,
    Query(style): Query<SheetStyle>,
) -> Result<impl IntoResponse, Problem> {
    let (name, sheet) = app.tournaments.results_sheet(id, style.decimal_comma, Reader::new(address, None)).await?;
    Ok((attachment("text/csv; charset=utf-8", "results.csv", Some(&format!("{name}.csv"))), sheet))
}
