//! One part of a shared socket. To the session that runs on it, it is a socket of its own.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::Duration,
};

use parking_lot::Mutex;
use tokio::sync::{Notify, mpsc};
use tokio_tungstenite::tungstenite::{Utf8Bytes, protocol::frame::coding::CloseCode};

use super::socket::{Channel, CloseReason, Incoming};
use crate::{
    api::App,
    services::rooms::{FrameSink, encode, wait_until_drained},
    wire::SharedFrame,
};

/// The socket is not read while a part has this many frames unread.
const MOST_UNREAD: usize = 8;
/// A long answer goes out this many frames at a time, so that it leaves room in the backlog for the other parts.
const FRAMES_PER_WRITE: usize = 16;

/// The session's end of a part. Dropping it closes the part, so that none ends in silence.
pub(crate) struct Part {
    sink: Arc<PartSink>,
    incoming: mpsc::Receiver<Incoming>,
    wants_ping: Arc<Notify>,
}

/// The socket's end of a part. Once it is dropped, the session finds that the other end is gone.
pub(crate) struct PartHandle {
    sink: Arc<PartSink>,
    /// None once the client has said goodbye.
    incoming: Option<mpsc::Sender<Incoming>>,
}

/// Adds the part's number to each frame.
struct PartSink {
    number: u32,
    socket: Arc<dyn FrameSink>,
    /// Held while a frame is written, so that none can follow `closed`.
    closed_with: Mutex<Option<CloseCode>>,
    was_closed: Notify,
    has_said_goodbye: AtomicBool,
}

/// `wants_ping` is notified when the session wants the socket's round trip measured.
pub(crate) fn open_part(number: u32, socket: Arc<dyn FrameSink>, wants_ping: Arc<Notify>) -> (Part, PartHandle) {
    let sink = Arc::new(PartSink {
        number,
        socket,
        closed_with: Mutex::new(None),
        was_closed: Notify::new(),
        has_said_goodbye: AtomicBool::new(false),
    });
    let (sender, incoming) = mpsc::channel(MOST_UNREAD);
    (Part { sink: sink.clone(), incoming, wants_ping }, PartHandle { sink, incoming: Some(sender) })
}

impl PartHandle {
    pub(crate) fn number(&self) -> u32 {
        self.sink.number
    }

    /// Whether its `closed` has been sent.
    pub(crate) fn is_closed(&self) -> bool {
        self.sink.closed_with.lock().is_some()
    }

    /// False if the part takes no more frames.
    pub(crate) async fn pass_on(&self, text: Utf8Bytes) -> bool {
        let Some(incoming) = &self.incoming else { return false };
        incoming.send(Incoming::Text(text)).await.is_ok()
    }

    /// A part that is behind does without it.
    pub(crate) fn pass_on_pong(&self, round_trip: Option<Duration>) {
        if let Some(incoming) = &self.incoming {
            incoming.try_send(Incoming::Pong(round_trip)).ok();
        }
    }

    /// The session still reads the frames that came before.
    pub(crate) fn say_goodbye(&mut self) {
        self.sink.has_said_goodbye.store(true, SeqCst);
        self.incoming = None;
    }
}

impl PartSink {
    /// A second call does nothing.
    fn close(&self, code: CloseCode) {
        let mut closed_with = self.closed_with.lock();
        if closed_with.is_none() {
            *closed_with = Some(code);
            self.socket.deliver(&[&encode(&SharedFrame::Closed { part: self.number, code: code.into() })]);
            self.was_closed.notify_one();
        }
    }

    fn lost(&self) -> CloseReason {
        if *self.closed_with.lock() == Some(CloseCode::Again) { CloseReason::Slow } else { CloseReason::Gone }
    }
}

impl FrameSink for PartSink {
    fn deliver(&self, frames: &[&str]) -> bool {
        // Each frame is an object with a `type`, so the number can go first without parsing it.
        let numbered =
            Vec::from_iter(frames.iter().map(|frame| format!(r#"{{"part":{},{}"#, self.number, &frame[1..])));
        let closed_with = self.closed_with.lock();
        closed_with.is_none() && self.socket.deliver(&Vec::from_iter(numbered.iter().map(String::as_str)))
    }

    fn disconnect(&self) {
        self.close(CloseCode::Again);
    }

    fn has_backlog(&self) -> bool {
        self.socket.has_backlog()
    }

    fn ping(&self) {
        self.socket.ping();
    }

    fn close_for_rewind(&self) {
        self.close(CloseCode::Restart);
    }
}

impl Channel for Part {
    fn sink(&self) -> Arc<dyn FrameSink> {
        self.sink.clone()
    }

    fn has_said_goodbye(&self) -> bool {
        self.sink.has_said_goodbye.load(SeqCst)
    }

    async fn receive(&mut self) -> Result<Incoming, CloseReason> {
        tokio::select! {
            biased;
            () = self.sink.was_closed.notified() => Err(self.sink.lost()),
            incoming = self.incoming.recv() => incoming.ok_or(CloseReason::Gone),
        }
    }

    async fn send(
        &mut self,
        frames: impl IntoIterator<Item = Utf8Bytes, IntoIter: Send> + Send,
    ) -> Result<(), CloseReason> {
        let frames = Vec::from_iter(frames);
        for frames in frames.chunks(FRAMES_PER_WRITE) {
            wait_until_drained(&*self.sink).await;
            if !self.sink.deliver(&Vec::from_iter(frames.iter().map(Utf8Bytes::as_str))) {
                return Err(self.sink.lost());
            }
        }
        Ok(())
    }

    async fn ping(&mut self) -> Result<(), CloseReason> {
        self.wants_ping.notify_one();
        Ok(())
    }

    /// The socket has one heartbeat for all its parts.
    async fn heartbeat(&mut self) -> Result<(), CloseReason> {
        Ok(())
    }

    async fn close(&mut self, app: &App, close_reason: &CloseReason, last_frame: Option<Utf8Bytes>) {
        let Some((code, _)) = close_reason.code_and_words() else { return };
        app.metrics.slow_sockets.inc_by(matches!(close_reason, CloseReason::Slow).into());
        if let Some(frame) = last_frame {
            self.sink.deliver(&[frame.as_str()]);
        }
        self.sink.close(code);
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        self.sink.close(if self.has_said_goodbye() { CloseCode::Normal } else { CloseCode::Error });
    }
}
