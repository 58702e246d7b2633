//! Reading a class list.

use axum::{Json, extract::State};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::extract::{Address, Query, RawBody},
    },
    services::class_lists,
    wire::{ClassList, ListChoices, Problem},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(preview_class_list))
}

/// Read the names from a text or CSV file, as it was saved. Nothing is created or kept.
#[utoipa::path(post, path = "/class-lists", tag = "tournaments", params(ListChoices), request_body(content = String, content_type = "text/csv"), responses((status = 200, body = ClassList)))]
async fn preview_class_list(
    State(app): State<App>,
    address: Address,
    Query(choices): Query<ListChoices>,
    RawBody(list): RawBody,
) -> Result<Json<ClassList>, Problem> {
    app.limits.class_lists.admit(&address)?;
    class_lists::preview(list.into(), choices).await.map(Json)
}
