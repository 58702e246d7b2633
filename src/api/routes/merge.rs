//! Bringing a guest's games along to an account.

use axum::{Json, extract::State};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{body::Body, extract::Caller},
    },
    wire::{Merge, Merged, Problem},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(merge_guest))
}

/// Make a guest's games, tournaments, classes, challenges, chat and blocks the calling account's, and delete the guest.
/// It is safe to send again. Games between the two, and a tournament that both entered, stay as those of "Anonymous".
#[utoipa::path(post, path = "/me/merge", tag = "players", request_body = Merge, security(("token" = [])), responses((status = 200, body = Merged)))]
async fn merge_guest(
    State(app): State<App>,
    caller: Caller,
    Body(merge): Body<Merge>,
) -> Result<Json<Merged>, Problem> {
    app.departures.merge_guest(&caller, &merge.guest_token).await.map(Json)
}
