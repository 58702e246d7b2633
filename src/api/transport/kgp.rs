//! The two transports of the Kalah Game Protocol: TCP and WebSocket.

use std::{net::IpAddr, time::Duration};

use axum::{
    Extension,
    extract::{Request, State},
    response::Response,
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    time::timeout,
};

use super::{
    listener::accept_each,
    socket::{CloseReason, Incoming, Socket, upgrade},
};
use crate::{
    api::App,
    services::{
        kgp::{Transport, refusal},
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

pub(crate) async fn connect_agent(
    State(app): State<App>,
    address: Address,
    Extension(header): Extension<ShownToken>,
    request: Request,
) -> Result<Response, Problem> {
    let slot = admit(&app, address)?;
    upgrade(app, request, async move |app, socket| {
        let mut agent = AgentSocket { socket, read_failure: None };
        app.kgp.serve(&mut agent, address, header, &app.stopping).await;
        let usual_reason = if app.stopping.is_cancelled() { CloseReason::Restarting } else { CloseReason::Done };
        agent.socket.close(&app, &agent.read_failure.unwrap_or(usual_reason), None).await;
        drop(slot);
    })
}

/// Runs until it is dropped. Its connections outlive it, until the server stops.
pub(crate) async fn accept_agents(app: App, listener: TcpListener) {
    accept_each(&app, listener, |stream, peer, file| serve_tcp(app.clone(), stream, peer, file)).await;
}

async fn serve_tcp(app: App, mut stream: TcpStream, peer: IpAddr, file: FileSlot) {
    stream.set_nodelay(true).ok();
    let address = Address::of(peer);
    match file.check().and_then(|()| admit(&app, address)) {
        Ok(_slot) => app.kgp.serve(&mut stream, address, ShownToken::default(), &app.stopping).await,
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
    /// It decides the close code.
    read_failure: Option<CloseReason>,
}

impl Transport for AgentSocket {
    async fn read_more(&mut self, unread: &mut Vec<u8>) -> Option<()> {
        match self.socket.receive().await {
            // A frame ends a line, whether or not it says so.
            Ok(Incoming::Text(text)) => unread.extend(text.bytes().chain([b'\n'])),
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
