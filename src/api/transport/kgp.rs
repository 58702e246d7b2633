//! The two transports of the Kalah Game Protocol: TCP and WebSocket.

use std::{
    net::{IpAddr, SocketAddr},
    time::Duration,
};

use axum::{
    Extension,
    extract::{Request, State},
    http::{HeaderMap, header::HOST, uri::Authority},
    response::Response,
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    time::timeout,
};

use super::{
    listener::accept_each,
    origin::is_https,
    socket::{Channel, CloseReason, Incoming, Socket, upgrade},
};
use crate::{
    api::App,
    services::{
        kgp::{Arrival, Transport, refusal},
        players::ShownToken,
    },
    support::{limiter::Slot, net::Address, open_files::FileSlot},
    wire::Problem,
};

const WRITE_WAIT: Duration = Duration::from_secs(10);
const QUIET_BEFORE_PROBE: Duration = Duration::from_secs(15);
const CLOSE_WAIT: Duration = Duration::from_secs(1);

/// Each connection may become a new player, as a guest does.
fn admit(app: &App, address: Address) -> Result<Slot<Address>, Problem> {
    app.limits.guests.admit(&address)?;
    app.limits.agents.admit(address)
}

fn site_url(app: &App, scheme: &str, host: &str) -> String {
    app.site.public_url().unwrap_or_else(|| format!("{scheme}://{host}{}", app.site.base_path))
}

fn site_url_of_upgrade(app: &App, headers: &HeaderMap) -> String {
    let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let scheme = if is_https(&app.site, headers) { "https" } else { "http" };
    site_url(app, scheme, host.as_ref().map_or("localhost", Authority::as_str))
}

/// A site that listens on every interface is named by the one that the agent has reached.
fn site_url_of_stream(app: &App, stream: &TcpStream, mut site: SocketAddr) -> String {
    if let Ok(reached) = stream.local_addr()
        && site.ip().is_unspecified()
    {
        site.set_ip(reached.ip().to_canonical());
    }
    site_url(app, "http", &site.to_string())
}

pub(crate) async fn connect_agent(
    State(app): State<App>,
    address: Address,
    Extension(header): Extension<ShownToken>,
    request: Request,
) -> Result<Response, Problem> {
    let slot = admit(&app, address)?;
    let site_url = site_url_of_upgrade(&app, request.headers());
    let arrival = Arrival { address, header, site_url, heartbeat: app.heartbeat };
    upgrade(app, request, async move |app, socket| {
        let mut agent = AgentSocket { socket, is_mid_line: false, read_failure: None };
        app.kgp.serve(&mut agent, arrival, &app.stopping).await;
        let usual_reason = if app.stopping.is_cancelled() { CloseReason::Restarting } else { CloseReason::Done };
        agent.socket.close(&app, &agent.read_failure.unwrap_or(usual_reason), None).await;
        drop(slot);
    })
}

/// Runs until it is dropped. Its connections outlive it, until the server stops.
pub(crate) async fn accept_agents(app: App, listener: TcpListener, site: SocketAddr) {
    accept_each(&app, listener, |stream, peer, file| serve_tcp(app.clone(), stream, peer, file, site)).await;
}

async fn serve_tcp(app: App, mut stream: TcpStream, peer: IpAddr, file: FileSlot, site: SocketAddr) {
    stream.set_nodelay(true).ok();
    let address = Address::of(peer);
    let site_url = site_url_of_stream(&app, &stream, site);
    let arrival = Arrival { address, header: ShownToken::default(), site_url, heartbeat: app.heartbeat };
    match file.check().and_then(|()| admit(&app, address)) {
        Ok(_slot) => app.kgp.serve(&mut stream, arrival, &app.stopping).await,
        Err(problem) => drop(stream.send(refusal(&problem.detail)).await),
    }
    // Closing with bytes unread resets the connection, which can destroy what was just sent.
    stream.shutdown().await.ok();
    timeout(CLOSE_WAIT, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await.ok();
}

impl Transport for TcpStream {
    async fn read_more(&mut self, unread: &mut Vec<u8>) -> Option<()> {
        unread.reserve(1024);
        self.read_buf(unread).await.ok().filter(|&count| count > 0).map(drop)
    }

    async fn send(&mut self, line: String) -> Option<()> {
        timeout(WRITE_WAIT, self.write_all(line.as_bytes())).await.ok()?.ok()
    }

    async fn keep_alive(&mut self) -> Option<()> {
        // The system's own wait before the first probe is two hours.
        let probing = socket2::TcpKeepalive::new().with_time(QUIET_BEFORE_PROBE);
        socket2::SockRef::from(&*self).set_tcp_keepalive(&probing).ok()
    }
}

struct AgentSocket {
    socket: Socket,
    is_mid_line: bool,
    /// It decides the close code.
    read_failure: Option<CloseReason>,
}

impl Transport for AgentSocket {
    async fn read_more(&mut self, unread: &mut Vec<u8>) -> Option<()> {
        match self.socket.receive().await {
            // A frame ends a line, whether or not it says so. But the client kgpc sends a line in pieces, its id first.
            Ok(Incoming::Text(text)) => {
                self.is_mid_line = (self.is_mid_line || text.parse::<u64>().is_ok()) && !text.ends_with('\n');
                unread.extend(text.bytes().chain((!self.is_mid_line).then_some(b'\n')));
            }
            Ok(Incoming::Binary | Incoming::Pong(_)) => {}
            Err(close_reason) => {
                self.read_failure = Some(close_reason);
                return None;
            }
        }
        Some(())
    }

    async fn send(&mut self, line: String) -> Option<()> {
        self.socket.send([line.into()]).await.ok()
    }

    async fn keep_alive(&mut self) -> Option<()> {
        self.socket.ping().await.ok()
    }
}
