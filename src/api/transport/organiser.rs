//! A caller who may make a tournament or a class.

use axum::{extract::FromRequestParts, http::request::Parts};

use super::extract::Caller;
use crate::{api::App, wire::Problem};

pub(crate) struct Organiser(pub Caller);

impl FromRequestParts<App> for Organiser {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Organiser, Problem> {
        let caller = Caller::from_request_parts(parts, app).await?;
        app.players.check_may_organise(&caller).await?;
        Ok(Organiser(caller))
    }
}
