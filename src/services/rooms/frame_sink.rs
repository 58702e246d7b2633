//! How a room hands frames to a connection. A WebSocket's sink is in `api/transport/socket_writer.rs`.

use std::time::Duration;

use serde::Serialize;

const CHECK_BACKLOG_EVERY: Duration = Duration::from_millis(100);

/// Where a room puts one connection's frames. Whoever changes the room calls it, which spares each frame a queue and
/// the waking of another task.
pub(crate) trait FrameSink: Send + Sync {
    /// Never waits. False if the connection is gone, or so far behind that it has been closed.
    fn deliver(&self, frames: &[&str]) -> bool;
    /// Closes a connection that has fallen behind.
    fn disconnect(&self);
    /// Whether earlier frames still wait for the connection to take them.
    fn has_backlog(&self) -> bool {
        false
    }
    /// Asks the other end for a sign of life.
    fn ping(&self) {}
    /// Closes a connection that was shown events which the database has lost.
    fn close_for_rewind(&self) {
        self.disconnect();
    }
}

/// For a writer whose next frame can stand for all that it skips meanwhile.
pub(crate) async fn wait_until_drained(sink: &dyn FrameSink) {
    while sink.has_backlog() {
        tokio::time::sleep(CHECK_BACKLOG_EVERY).await;
    }
}

pub(crate) fn encode(frame: &impl Serialize) -> String {
    let mut json = Vec::with_capacity(768);
    serde_json::to_writer(&mut json, frame).expect("a frame is plain data");
    String::from_utf8(json).expect("JSON is UTF-8")
}
