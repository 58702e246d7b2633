//! REST, WebSocket and the browser client's files. A handler parses, calls one service and maps the error.

mod app;
mod members_only;
mod router;
mod routes;
mod scopes;
mod side_ports;
mod transport;
mod web;

use app::API;
pub(crate) use app::{App, AppState};
pub(crate) use router::router;
pub(crate) use side_ports::{metrics_router, redirect_router};
pub(crate) use transport::{
    kgp::accept_agents,
    listener::{Port, accept_connections},
};
