//! Noticing an agent that has hung. Any line is a sign of life, so only a silent agent is pinged.

use std::time::Duration;

use tokio::time::{Instant, sleep_until};

use super::channel::SessionEnd;

pub(super) struct Liveness {
    heartbeat: Duration,
    next_beat: Instant,
    /// Counted, not timed, so that a session that was itself held up doesn't blame its agent.
    silent_beats: u32,
    most_beats: u32,
}

impl Liveness {
    /// An agent that reads nothing while it thinks has a whole move's time to answer, and one heartbeat more.
    pub fn new(heartbeat: Duration, move_time: Duration) -> Liveness {
        let most_beats = 2 + move_time.div_duration_f64(heartbeat).ceil() as u32;
        Liveness { heartbeat, next_beat: Instant::now() + heartbeat, silent_beats: 0, most_beats }
    }

    pub fn note_line(&mut self) {
        self.silent_beats = 0;
        self.next_beat = Instant::now() + self.heartbeat;
    }

    /// Returns when a `ping` is due. Safe to cancel.
    pub async fn silence(&mut self) -> Result<(), SessionEnd> {
        sleep_until(self.next_beat).await;
        self.next_beat = Instant::now() + self.heartbeat;
        self.silent_beats += 1;
        match self.silent_beats < self.most_beats {
            true => Ok(()),
            false => Err(SessionEnd::Refused("no answer to ping".to_owned())),
        }
    }
}
