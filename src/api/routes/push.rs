//! Subscribing a device to Web Push.

use axum::{
    extract::State,
    http::{HeaderMap, StatusCode, header},
};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{body::Body, extract::Caller, reply::no_content},
    },
    wire::{NewPushSubscription, Problem},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(subscribe_to_push, unsubscribe_from_push))
}

/// Have this device sent a `PushMessage` when something waits for the caller, for as long as this token holds.
#[utoipa::path(put, path = "/me/push", tag = "players", request_body = NewPushSubscription, security(("token" = [])), responses((status = 204)))]
async fn subscribe_to_push(
    State(app): State<App>,
    caller: Caller,
    headers: HeaderMap,
    Body(new): Body<NewPushSubscription>,
) -> Result<StatusCode, Problem> {
    let accepted_languages = headers.get(header::ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok());
    app.push.subscribe(&caller, &new, accepted_languages).await.map(no_content)
}

/// End the subscriptions that were made with this token.
#[utoipa::path(delete, path = "/me/push", tag = "players", security(("token" = [])), responses((status = 204)))]
async fn unsubscribe_from_push(State(app): State<App>, caller: Caller) -> Result<StatusCode, Problem> {
    app.push.unsubscribe(&caller).await.map(no_content)
}
