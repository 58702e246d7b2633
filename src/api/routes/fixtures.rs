//! The rooms that were opened with `reserved`.

use axum::{Json, extract::State};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::extract::{Address, Caller, Id, Query},
    },
    support::heavy_reads::Reader,
    wire::{Fixture, FixtureFilter, FixturePage, Problem},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(list_my_fixtures)).routes(routes!(get_fixture, call_off_fixture))
}

/// The fixtures that the caller has opened, newest first.
///
/// A fixture is a room that `POST /rooms` opened with `reserved`. The list has unlisted ones too, each with who has
/// joined and its result. To hear of results as they come, follow `GET /matches/feed` with `my_fixtures=true`.
#[utoipa::path(get, path = "/me/fixtures", tag = "rooms", params(FixtureFilter), security(("token" = [])), responses((status = 200, body = FixturePage)))]
async fn list_my_fixtures(
    State(app): State<App>,
    address: Address,
    caller: Caller,
    Query(filter): Query<FixtureFilter>,
) -> Result<Json<FixturePage>, Problem> {
    let opener = caller.player.id;
    app.fixtures.opened_by(opener, filter, Reader::new(address, Some(opener))).await.map(Json)
}

/// A fixture: whom it is for, who has joined, and what has become of it.
///
/// The id is that of a room which `POST /rooms` opened with `reserved`.
#[utoipa::path(get, path = "/fixtures/{id}", tag = "rooms", params(("id" = uuid::Uuid, Path)), responses((status = 200, body = Fixture)))]
async fn get_fixture(State(app): State<App>, address: Address, Id(id): Id) -> Result<Json<Fixture>, Problem> {
    app.fixtures.fixture(id, Reader::new(address, None)).await.map(Json)
}

/// Cancel a fixture as its opener, or decline it as one of its players.
///
/// If both players have joined, this aborts their game, and the fixture is `finished`. Once both have moved it is
/// refused, with the cause `too_late_to_abort`. A fixture that is over is given as it stands, so sending it again is safe.
#[utoipa::path(delete, path = "/fixtures/{id}", tag = "rooms", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 200, body = Fixture)))]
async fn call_off_fixture(
    State(app): State<App>,
    address: Address,
    caller: Caller,
    Id(id): Id,
) -> Result<Json<Fixture>, Problem> {
    app.fixtures.call_off(id, &caller, Reader::new(address, Some(caller.player.id))).await.map(Json)
}
