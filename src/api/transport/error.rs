//! Refusals over HTTP, as RFC 9457 problems.

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use utoipa::ToSchema;

use crate::wire::{Code, Problem};

/// A refusal over HTTP (RFC 9457).
#[derive(Serialize, ToSchema)]
pub(crate) struct HttpProblem {
    /// Always `about:blank`: `code` says more.
    r#type: &'static str,
    title: &'static str,
    status: u16,
    #[serde(flatten)]
    problem: Problem,
}

fn status(code: Code) -> StatusCode {
    match code {
        Code::BadRequest => StatusCode::BAD_REQUEST,
        Code::Unauthorized => StatusCode::UNAUTHORIZED,
        Code::Forbidden => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::RoomFull | Code::NotPlaying | Code::NotYourTurn | Code::StaleTurn | Code::NameTaken => {
            StatusCode::CONFLICT
        }
        Code::IllegalMove => StatusCode::UNPROCESSABLE_ENTITY,
        Code::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        Code::Unavailable | Code::Other => StatusCode::SERVICE_UNAVAILABLE,
    }
}

/// For the few refusals that HTTP has a closer status for than their code's.
pub(crate) fn with_status(status: StatusCode, problem: Problem) -> Response {
    let code = problem.code;
    let retry_after_ms = problem.retry_after_ms;
    let title = status.canonical_reason().unwrap_or_default();
    let body = Json(HttpProblem { r#type: "about:blank", title, status: status.as_u16(), problem });
    let mut response = (status, [(header::CONTENT_TYPE, "application/problem+json")], body).into_response();
    if let Some(wait) = retry_after_ms.or((code == Code::Unavailable).then_some(1000)) {
        response.headers_mut().insert(header::RETRY_AFTER, wait.div_ceil(1000).into());
    }
    if code == Code::Unauthorized {
        response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        with_status(status(self.code), self)
    }
}
