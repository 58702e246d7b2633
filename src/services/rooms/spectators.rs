//! A room's spectators. A few are written to like players. A crowd is written to from a thread of its own, at a low
//! priority, so that thousands of writes never stand between a move and its players.

use std::{collections::BTreeMap, mem::take, sync::Arc};

use parking_lot::Mutex;
use tokio::{sync::mpsc, task::coop::consume_budget};

use super::frame_sink::FrameSink;
use crate::support::crowd_thread::CrowdThread;

/// More than this are a crowd.
const FEW: usize = 32;
/// The messages that may wait for one crowd. Past that it is disconnected, and rejoins.
const QUEUE: usize = 65_536;
/// A crowd that has fallen behind gets up to this many frames in one write.
const MESSAGES_AT_ONCE: usize = 32;

/// By the id of each one's connection.
pub(super) enum Spectators {
    Few(BTreeMap<u64, Arc<dyn FrameSink>>),
    Crowd { sinks: BTreeMap<u64, SharedSink>, queue: mpsc::Sender<CrowdMessage> },
}

/// Emptied when its spectator leaves or takes a seat, so that frames still queued for the crowd don't reach them.
type SharedSink = Arc<Mutex<Option<Arc<dyn FrameSink>>>>;

pub(super) enum CrowdMessage {
    Add(u64, SharedSink),
    Remove(u64),
    Frame(String),
}

impl Default for Spectators {
    fn default() -> Spectators {
        Spectators::Few(BTreeMap::new())
    }
}

impl Spectators {
    pub(super) fn count(&self) -> usize {
        match self {
            Spectators::Few(sinks) => sinks.len(),
            Spectators::Crowd { sinks, .. } => sinks.len(),
        }
    }

    pub(super) fn add(&mut self, id: u64, sink: Arc<dyn FrameSink>, thread: &CrowdThread) {
        match self {
            Spectators::Few(sinks) if sinks.len() < FEW => {
                sinks.insert(id, sink);
            }
            Spectators::Few(sinks) => {
                let earlier = take(sinks);
                let (queue, messages) = mpsc::channel(QUEUE);
                thread.runtime().spawn(serve_crowd(messages));
                *self = Spectators::Crowd { sinks: BTreeMap::new(), queue };
                for (id, sink) in earlier.into_iter().chain([(id, sink)]) {
                    self.add(id, sink, thread);
                }
            }
            Spectators::Crowd { sinks, .. } => {
                let shared = SharedSink::new(Some(sink).into());
                sinks.insert(id, shared.clone());
                self.send_to_crowd(CrowdMessage::Add(id, shared));
            }
        }
    }

    pub(super) fn remove(&mut self, id: u64) {
        match self {
            Spectators::Few(sinks) => {
                sinks.remove(&id);
            }
            Spectators::Crowd { sinks, .. } => {
                if let Some(shared) = sinks.remove(&id) {
                    shared.lock().take();
                    self.send_to_crowd(CrowdMessage::Remove(id));
                }
            }
        }
    }

    pub(super) fn broadcast(&mut self, frames: &[&str]) {
        match self {
            Spectators::Few(sinks) => sinks.retain(|_, sink| sink.deliver(frames)),
            Spectators::Crowd { .. } => {
                for &frame in frames {
                    self.send_to_crowd(CrowdMessage::Frame(frame.to_owned()));
                }
            }
        }
    }

    /// Nothing that is still queued reaches them.
    pub(super) fn into_sinks(self) -> Vec<Arc<dyn FrameSink>> {
        match self {
            Spectators::Few(sinks) => sinks.into_values().collect(),
            Spectators::Crowd { sinks, .. } => sinks.values().filter_map(|shared| shared.lock().take()).collect(),
        }
    }

    /// Ends the crowd if it is empty, or if its queue is full.
    fn send_to_crowd(&mut self, message: CrowdMessage) {
        let Spectators::Crowd { sinks, queue } = self else { return };
        if sinks.is_empty() || queue.try_send(message).is_err() {
            for sink in take(self).into_sinks() {
                sink.disconnect();
            }
        }
    }
}

async fn serve_crowd(mut queue: mpsc::Receiver<CrowdMessage>) {
    let mut sinks = BTreeMap::new();
    let mut messages = Vec::new();
    while queue.recv_many(&mut messages, MESSAGES_AT_ONCE).await > 0 {
        let mut frames = Vec::new();
        for message in &messages {
            match message {
                CrowdMessage::Frame(frame) => frames.push(frame.as_str()),
                CrowdMessage::Remove(id) => {
                    sinks.remove(id);
                }
                CrowdMessage::Add(id, shared) => {
                    // A newcomer must not get the frames from before their arrival.
                    deliver_to_all(&sinks, &take(&mut frames)).await;
                    sinks.insert(*id, shared.clone());
                }
            }
        }
        deliver_to_all(&sinks, &frames).await;
        messages.clear();
    }
}

async fn deliver_to_all(sinks: &BTreeMap<u64, SharedSink>, frames: &[&str]) {
    if frames.is_empty() {
        return;
    }
    for shared in sinks.values() {
        shared.lock().take_if(|sink| !sink.deliver(frames));
        consume_budget().await;
    }
}
