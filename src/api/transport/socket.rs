//! What every WebSocket here shares: the upgrade, limits on size, heartbeats, and a close that lets the last frame arrive.

use std::{sync::Arc, time::Duration};

use axum::{body::Body, extract::Request, response::Response};
use futures_util::{SinkExt, StreamExt};
use hyper_util::rt::TokioIo;
use serde::de::DeserializeOwned;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::{Instant, sleep, timeout},
};
use tokio_rustls::server::TlsStream;
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Bytes, Error, Message, Utf8Bytes,
        error::ProtocolError,
        handshake::server::create_response_with_body,
        protocol::{CloseFrame, Role, WebSocketConfig, frame::coding::CloseCode},
    },
};

use super::{body::read_object, extract::Address, listener::Admission, socket_writer::SharedStream};
use crate::{
    api::App,
    services::rooms::FrameSink,
    support::open_files::FileSlot,
    wire::{Code, Problem},
};

/// A larger frame is not even read, and closes its socket.
const LARGEST_READ: usize = 64 << 10;
/// A pause after a ping or an unasked pong, so that a flood of them doesn't slow other sockets.
const CONTROL_PAUSE: Duration = Duration::from_millis(5);
const CLOSE_WAIT: Duration = Duration::from_secs(1);
/// For a session's first frame to succeed.
pub(crate) const FIRST_FRAME_WAIT: Duration = Duration::from_secs(15);

/// What a session runs on: a whole [`Socket`], or one part of a shared one.
pub(crate) trait Channel: Send + 'static {
    /// A way for a service to write to it.
    fn sink(&self) -> Arc<dyn FrameSink>;

    /// Whether the other end has closed it, and not merely vanished.
    fn has_said_goodbye(&self) -> bool;

    /// Safe to cancel.
    fn receive(&mut self) -> impl Future<Output = Result<Incoming, CloseReason>> + Send;

    /// Waits for a reader that is behind.
    fn send(
        &mut self,
        frames: impl IntoIterator<Item = Utf8Bytes, IntoIter: Send> + Send,
    ) -> impl Future<Output = Result<(), CloseReason>> + Send;

    /// Measures the round trip, which a later [`Incoming::Pong`] gives.
    fn ping(&mut self) -> impl Future<Output = Result<(), CloseReason>> + Send;

    /// Call it once in each heartbeat interval.
    fn heartbeat(&mut self) -> impl Future<Output = Result<(), CloseReason>> + Send;

    /// `last_frame` is sent first, unless the other end is gone.
    fn close(
        &mut self,
        app: &App,
        close_reason: &CloseReason,
        last_frame: Option<Utf8Bytes>,
    ) -> impl Future<Output = ()> + Send;
}

pub(crate) struct Socket {
    stream: WebSocketStream<SharedStream>,
    /// The last ping's random payload, so that a client can't answer early, and when it was sent.
    ping: Option<(u32, Instant)>,
    /// Heartbeats since anything was heard.
    silent_heartbeats: u8,
    has_said_goodbye: bool,
}

pub(crate) enum Incoming {
    Text(Utf8Bytes),
    Binary,
    /// With the time that it took, if it answers this socket's last ping.
    Pong(Option<Duration>),
}

/// Why a socket ends.
pub(crate) enum CloseReason {
    /// The other end has closed it, or is gone.
    Gone,
    /// It doesn't read, or doesn't answer pings.
    Slow,
    Restarting,
    /// The session is over.
    Done,
    /// It is told why, and closed.
    Refused(Problem),
    TooLarge,
    NotUtf8,
    /// It has broken the WebSocket protocol itself.
    Protocol(Problem),
}

/// Answers the handshake, and gives the socket to `run` in a task that a stopping server waits for.
pub(crate) fn upgrade<F>(
    app: App,
    mut request: Request,
    run: impl FnOnce(App, Socket) -> F + Send + 'static,
) -> Result<Response, Problem>
where
    F: Future<Output = ()> + Send,
{
    let response = create_response_with_body(&request, Body::empty);
    let response = response.map_err(|error| Code::BadRequest.because(format!("this route is a WebSocket: {error}")))?;
    let Admission { address_slot, file } = request.extensions_mut().remove().expect("the listener has admitted it");
    let slot = match (address_slot, request.extensions().get::<Address>()) {
        (None, Some(address)) => Some(app.limits.address_connections.admit(*address)?.into()),
        (slot, _) => slot,
    };
    let upgrading = hyper::upgrade::on(request);
    app.connections.clone().spawn(async move {
        let Some(socket) = Box::pin(Socket::after(upgrading, file)).await else { return };
        let sockets = app.metrics.sockets.clone();
        sockets.inc();
        run(app, socket).await;
        sockets.dec();
        drop(slot);
    });
    Ok(response)
}

impl Socket {
    async fn after(upgrading: hyper::upgrade::OnUpgrade, file: Arc<FileSlot>) -> Option<Socket> {
        // The bare stream spares each socket a box, and the HTTP buffer that would be kept with it.
        let (stream, tls, unread) = match upgrading.await.ok()?.downcast::<TokioIo<TcpStream>>() {
            Ok(parts) => (parts.io.into_inner(), None, parts.read_buf.to_vec()),
            Err(upgraded) => {
                let parts = upgraded.downcast::<TokioIo<TlsStream<TcpStream>>>().expect("it is plain or TLS");
                let (stream, tls) = parts.io.into_inner().into_inner();
                (stream, Some(tls), parts.read_buf.to_vec())
            }
        };
        let config = WebSocketConfig::default()
            .read_buffer_size(256)
            .write_buffer_size(4096)
            .max_message_size(Some(LARGEST_READ))
            .max_frame_size(Some(LARGEST_READ));
        let stream = SharedStream::new(stream, tls, file);
        let stream = WebSocketStream::from_partially_read(stream, unread, Role::Server, Some(config)).await;
        Some(Socket { stream, ping: None, silent_heartbeats: 0, has_said_goodbye: false })
    }

    fn lost(&self) -> CloseReason {
        if self.stream.get_ref().writer.was_too_slow() { CloseReason::Slow } else { CloseReason::Gone }
    }

    async fn write(&mut self, messages: impl IntoIterator<Item = Message>) -> Result<(), CloseReason> {
        for message in messages {
            self.stream.feed(message).await.map_err(|_| self.lost())?;
        }
        self.stream.flush().await.map_err(|_| self.lost())
    }
}

impl Channel for Socket {
    fn sink(&self) -> Arc<dyn FrameSink> {
        self.stream.get_ref().writer.clone()
    }

    fn has_said_goodbye(&self) -> bool {
        self.has_said_goodbye
    }

    async fn receive(&mut self) -> Result<Incoming, CloseReason> {
        loop {
            let message = self.stream.next().await.ok_or_else(|| self.lost())?;
            self.silent_heartbeats = 0;
            match message {
                Ok(Message::Text(text)) => return Ok(Incoming::Text(text)),
                Ok(Message::Binary(_)) => return Ok(Incoming::Binary),
                Ok(Message::Pong(echo)) => {
                    if let Some((_, sent)) = self.ping.take_if(|(nonce, _)| *echo == nonce.to_be_bytes()) {
                        return Ok(Incoming::Pong(Some(sent.elapsed())));
                    }
                    Box::pin(sleep(CONTROL_PAUSE)).await;
                    return Ok(Incoming::Pong(None));
                }
                // Each ping is owed a pong, and those must not pile up unsent.
                Ok(Message::Ping(_)) => {
                    self.send([]).await?;
                    Box::pin(sleep(CONTROL_PAUSE)).await;
                }
                Ok(Message::Close(_)) => {
                    self.has_said_goodbye = true;
                    self.stream.get_ref().writer.stop_deliveries();
                    return self.send([]).await.and(Err(CloseReason::Gone));
                }
                Ok(Message::Frame(_)) => {}
                Err(Error::Capacity(_)) => return Err(CloseReason::TooLarge),
                Err(Error::Utf8(_)) => return Err(CloseReason::NotUtf8),
                Err(Error::Protocol(error)) if error != ProtocolError::ResetWithoutClosingHandshake => {
                    let problem = Code::BadRequest.because(format!("the frame breaks the WebSocket protocol: {error}"));
                    return Err(CloseReason::Protocol(problem));
                }
                Err(_) => return Err(self.lost()),
            }
        }
    }

    /// Sends the frames in as few writes as they fit in.
    async fn send(
        &mut self,
        frames: impl IntoIterator<Item = Utf8Bytes, IntoIter: Send> + Send,
    ) -> Result<(), CloseReason> {
        self.write(frames.into_iter().map(Message::Text)).await
    }

    async fn ping(&mut self) -> Result<(), CloseReason> {
        let nonce: u32 = rand::random();
        self.ping = Some((nonce, Instant::now()));
        self.write([Message::Ping(Bytes::copy_from_slice(&nonce.to_be_bytes()))]).await
    }

    /// It keeps proxies from timing out, and ends a socket that has let two pings go unanswered.
    async fn heartbeat(&mut self) -> Result<(), CloseReason> {
        self.silent_heartbeats += 1;
        if self.silent_heartbeats > 2 { Err(CloseReason::Slow) } else { self.ping().await }
    }

    async fn close(&mut self, app: &App, close_reason: &CloseReason, last_frame: Option<Utf8Bytes>) {
        let Some((code, reason)) = close_reason.code_and_words() else { return };
        app.metrics.slow_sockets.inc_by(matches!(close_reason, CloseReason::Slow).into());
        self.stream.get_ref().writer.stop_deliveries();
        let close = Message::Close(Some(CloseFrame { code, reason: reason.into() }));
        let closed = timeout(CLOSE_WAIT, async {
            self.write(last_frame.map(Message::Text).into_iter().chain([close])).await.ok()?;
            // Closing with bytes unread resets the connection, which can destroy what was just sent.
            let stream = self.stream.get_mut();
            let mut discarded = vec![0; 16 << 10];
            stream.shutdown().await.ok()?;
            while stream.read(&mut discarded).await.ok()? > 0 {}
            Some(())
        });
        closed.await.ok();
    }
}

impl CloseReason {
    /// What a close frame says. None if there is nobody to send one to.
    pub(super) fn code_and_words(&self) -> Option<(CloseCode, &'static str)> {
        Some(match self {
            CloseReason::Gone => return None,
            CloseReason::Slow => (CloseCode::Again, "too slow: connect again"),
            CloseReason::Restarting => (CloseCode::Restart, "restarting: connect again"),
            CloseReason::Done => (CloseCode::Normal, "goodbye"),
            CloseReason::Refused(_) => (CloseCode::Policy, "refused"),
            CloseReason::TooLarge => (CloseCode::Size, "the frame is too large"),
            CloseReason::NotUtf8 => (CloseCode::Invalid, "the text is not UTF-8"),
            CloseReason::Protocol(_) => (CloseCode::Protocol, "protocol error"),
        })
    }

    /// What the other end is told, if it did something wrong.
    pub(crate) fn problem(&self) -> Option<Problem> {
        match self {
            CloseReason::Refused(problem) | CloseReason::Protocol(problem) => Some(problem.clone()),
            CloseReason::NotUtf8 => Some(Code::BadRequest.because("a text frame must be UTF-8")),
            CloseReason::TooLarge => Some(too_large()),
            _ => None,
        }
    }
}

/// The largest frame that is parsed.
pub(crate) const LARGEST_FRAME: usize = 8 << 10;

/// Reads a command from a frame's text, which is None for a binary frame.
pub(crate) fn parse_frame<T: DeserializeOwned>(text: Option<&str>) -> Result<T, Problem> {
    match text {
        None => Err(Code::BadRequest.because("frames are JSON text, not binary")),
        Some(text) if text.len() > LARGEST_FRAME => Err(too_large()),
        Some(text) => read_object(text.as_bytes()),
    }
}

fn too_large() -> Problem {
    Code::BadRequest.because(format!("the frame is too large: the limit is {} KiB", LARGEST_FRAME >> 10))
}
