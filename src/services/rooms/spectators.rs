//! Spectators. A few are served like players. A crowd is served from a thread of its own, at a low priority, so that
//! thousands of writes never stand between a move and its players.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use parking_lot::Mutex;
use tokio::{
    runtime::{Builder, Handle},
    sync::{mpsc, oneshot},
    task::coop::consume_budget,
};

use super::subscribers::FrameSink;
use crate::support::worker_pool::lower_priority;

/// More than this are a crowd.
const FEW: usize = 32;
/// The frames, arrivals and departures that may wait for one crowd. Past that it is dropped, and rejoins.
const ORDERS: usize = 65_536;
/// A crowd that has fallen behind gets up to this many frames in one write.
const ORDERS_AT_ONCE: usize = 32;

/// The crowds' thread, which starts with the first of them and ends when this is dropped.
#[derive(Default)]
pub(super) struct Gallery(OnceLock<(Handle, Option<oneshot::Sender<()>>)>);

impl Gallery {
    fn runtime(&self) -> &Handle {
        let start = || {
            let (runtime, (keep, dropped)) =
                (Builder::new_current_thread().enable_all().build().ok()?, oneshot::channel());
            let handle = runtime.handle().clone();
            let run = move || {
                lower_priority();
                runtime.block_on(dropped).ok();
            };
            std::thread::Builder::new().name("gallery".to_owned()).spawn(run).ok().map(|_| (handle, Some(keep)))
        };
        &self.0.get_or_init(|| start().unwrap_or_else(|| (Handle::current(), None))).0
    }
}

pub(super) enum Spectators {
    Few(BTreeMap<u64, Arc<dyn FrameSink>>),
    Crowd(BTreeMap<u64, Place>, mpsc::Sender<Order>),
}

/// Emptied when its spectator leaves or takes a seat, so that frames still queued for the crowd pass them by.
type Place = Arc<Mutex<Option<Arc<dyn FrameSink>>>>;

pub(super) enum Order {
    Add(u64, Place),
    Remove(u64),
    Send(String),
}

impl Default for Spectators {
    fn default() -> Spectators {
        Spectators::Few(BTreeMap::new())
    }
}

impl Spectators {
    pub(super) fn count(&self) -> usize {
        match self {
            Spectators::Few(outlets) => outlets.len(),
            Spectators::Crowd(places, _) => places.len(),
        }
    }

    pub(super) fn add(&mut self, id: u64, sink: Arc<dyn FrameSink>, gallery: &Gallery) {
        match self {
            Spectators::Few(outlets) if outlets.len() < FEW => drop(outlets.insert(id, sink)),
            Spectators::Few(outlets) => {
                let (outlets, (orders, queue)) = (std::mem::take(outlets), mpsc::channel(ORDERS));
                gallery.runtime().spawn(serve_crowd(queue));
                *self = Spectators::Crowd(BTreeMap::new(), orders);
                outlets.into_iter().chain([(id, sink)]).for_each(|(id, sink)| self.add(id, sink, gallery));
            }
            Spectators::Crowd(places, _) => {
                let place = Place::new(Some(sink).into());
                places.insert(id, place.clone());
                self.order(Order::Add(id, place));
            }
        }
    }

    pub(super) fn remove(&mut self, id: u64) {
        match self {
            Spectators::Few(outlets) => drop(outlets.remove(&id)),
            Spectators::Crowd(places, _) => {
                if let Some(place) = places.remove(&id) {
                    place.lock().take();
                    self.order(Order::Remove(id));
                }
            }
        }
    }

    pub(super) fn send(&mut self, frames: &[&str]) {
        match self {
            Spectators::Few(outlets) => outlets.retain(|_, sink| sink.deliver(frames)),
            Spectators::Crowd(..) => frames.iter().for_each(|&frame| self.order(Order::Send(frame.to_owned()))),
        }
    }

    fn order(&mut self, order: Order) {
        let Spectators::Crowd(places, orders) = self else { return };
        if places.is_empty() || orders.try_send(order).is_err() {
            places.values().filter_map(|place| place.lock().take()).for_each(|sink| sink.hang_up());
            *self = Spectators::default();
        }
    }
}

async fn serve_crowd(mut queue: mpsc::Receiver<Order>) {
    let (mut places, mut orders) = (BTreeMap::<u64, Place>::new(), Vec::new());
    while queue.recv_many(&mut orders, ORDERS_AT_ONCE).await > 0 {
        let mut frames = Vec::new();
        for order in &orders {
            match order {
                Order::Send(frame) => frames.push(frame.as_str()),
                Order::Remove(id) => drop(places.remove(id)),
                Order::Add(id, place) => {
                    deliver_to_all(&places, &std::mem::take(&mut frames)).await;
                    places.insert(*id, place.clone());
                }
            }
        }
        deliver_to_all(&places, &frames).await;
        orders.clear();
    }
}

async fn deliver_to_all(places: &BTreeMap<u64, Place>, frames: &[&str]) {
    if frames.is_empty() {
        return;
    }
    for place in places.values() {
        place.lock().take_if(|sink| !sink.deliver(frames));
        consume_budget().await;
    }
}
