//! The two ways in for agents, TCP and `/socket`, and their ladder.

use std::{net::IpAddr, time::Duration};

use axum::{
    Json, Router,
    extract::{Request, State},
    response::Response,
    routing::get,
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    time::timeout,
};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            extract::{Address, Paging, Query},
            limits::Slot,
            listener::accept_each,
            socket::{Ending, Heard, Socket, upgrade},
        },
    },
    services::kgp::{Link, refusal},
    wire::{Ladder, Problem},
};

const WRITE_WAIT: Duration = Duration::from_secs(10);
const QUIET_BEFORE_PROBE: Duration = Duration::from_secs(15);
const CLOSE_WAIT: Duration = Duration::from_secs(1);

pub(in crate::api) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(get_ladder))
}

/// Outside `/api/v1`, where the protocol's clients expect it.
pub(in crate::api) fn socket_route() -> Router<App> {
    Router::new().route("/socket", get(connect_agent))
}

/// The ladder of the agents that speak the Kalah Game Protocol.
#[utoipa::path(get, path = "/agents", tag = "tournaments", params(Paging), responses((status = 200, body = Ladder)))]
async fn get_ladder(State(app): State<App>, Query(page): Query<Paging>) -> Result<Json<Ladder>, Problem> {
    app.agents.ladder(page.limit, page.cursor.as_deref()).await.map(Json)
}

/// Each connection may become a new player, as a guest does.
fn admit(app: &App, address: Address) -> Result<Slot<Address>, Problem> {
    app.limits.guests.admit(&address)?;
    app.limits.agents.admit(address)
}

async fn connect_agent(State(app): State<App>, address: Address, request: Request) -> Result<Response, Problem> {
    let slot = admit(&app, address)?;
    upgrade(app, request, async move |app, mut socket| {
        app.agents.converse(&mut socket, &app.stopping).await;
        let ending = if app.stopping.is_cancelled() { Ending::Restarting } else { Ending::Done };
        socket.close(&app, &ending, None).await;
        drop(slot);
    })
}

/// Runs until it is dropped. Its connections outlive it, until the server stops.
pub(crate) async fn accept_agents(app: App, listener: TcpListener) {
    accept_each(listener, |stream, peer| drop(app.tasks.spawn(serve_tcp(app.clone(), stream, peer)))).await;
}

async fn serve_tcp(app: App, mut stream: TcpStream, peer: IpAddr) {
    stream.set_nodelay(true).ok();
    match admit(&app, Address::of(peer)) {
        Ok(_slot) => app.agents.converse(&mut stream, &app.stopping).await,
        Err(problem) => drop(stream.say(refusal(&problem.detail)).await),
    }
    // Closing with bytes unread resets the connection, which can destroy what was just sent.
    stream.shutdown().await.ok();
    timeout(CLOSE_WAIT, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await.ok();
}

impl Link for TcpStream {
    async fn listen(&mut self, unread: &mut Vec<u8>) -> Option<()> {
        unread.reserve(1024);
        self.read_buf(unread).await.ok().filter(|&count| count > 0).map(drop)
    }

    async fn say(&mut self, line: String) -> Option<()> {
        timeout(WRITE_WAIT, self.write_all(line.as_bytes())).await.ok()?.ok()
    }

    async fn keep_alive(&mut self) -> Option<()> {
        // The system's own wait before the first probe is two hours.
        let probing = socket2::TcpKeepalive::new().with_time(QUIET_BEFORE_PROBE);
        socket2::SockRef::from(&*self).set_tcp_keepalive(&probing).ok()
    }
}

impl Link for Socket {
    async fn listen(&mut self, unread: &mut Vec<u8>) -> Option<()> {
        // A frame ends a line, whether or not it says so.
        if let Heard::Text(text) = self.hear().await.ok()? {
            unread.extend(text.bytes().chain([b'\n']));
        }
        Some(())
    }

    async fn say(&mut self, line: String) -> Option<()> {
        self.send([line.into()]).await.ok()
    }

    async fn keep_alive(&mut self) -> Option<()> {
        self.ping().await.ok()
    }
}
