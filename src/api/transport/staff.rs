//! Callers who must have a role.

use axum::{extract::FromRequestParts, http::request::Parts};

use super::extract::Caller;
use crate::{
    api::App,
    domain::staff::Actor,
    wire::{Problem, StaffRole},
};

/// A moderator, or an administrator.
pub(crate) struct Moderator(pub Actor);

pub(crate) struct Administrator(pub Actor);

async fn actor(parts: &mut Parts, app: &App, needed: StaffRole) -> Result<Actor, Problem> {
    let caller = Caller::from_request_parts(parts, app).await?;
    app.players.actor(&caller, needed).await
}

impl FromRequestParts<App> for Moderator {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Moderator, Problem> {
        actor(parts, app, StaffRole::Moderator).await.map(Moderator)
    }
}

impl FromRequestParts<App> for Administrator {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Administrator, Problem> {
        actor(parts, app, StaffRole::Administrator).await.map(Administrator)
    }
}
