//! Spectators. A few are served like players. A crowd is served from a thread of its own, at a low priority, so that
//! thousands of writes never stand between a move and its players.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::OnceLock,
};

use tokio::{
    runtime::{Builder, Handle},
    sync::{mpsc, oneshot},
};
use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::audience::Outbox;

/// More than this are a crowd.
const FEW: usize = 32;
/// The frames, arrivals and departures that may wait for one crowd. Past that it is dropped, and rejoins.
const ORDERS: usize = 65_536;

/// The crowds' thread, which starts with the first of them and ends when this is dropped.
#[derive(Default)]
pub(super) struct Gallery(OnceLock<(Handle, Option<oneshot::Sender<()>>)>);

impl Gallery {
    pub(super) fn runtime(&self) -> &Handle {
        let start = || {
            let (runtime, (keep, dropped)) =
                (Builder::new_current_thread().enable_all().build().ok()?, oneshot::channel());
            let handle = runtime.handle().clone();
            let run = move || {
                // Linux alone gives each thread a priority of its own.
                #[cfg(target_os = "linux")]
                rustix::process::nice(10).ok();
                runtime.block_on(dropped).ok();
            };
            std::thread::Builder::new().name("gallery".to_owned()).spawn(run).ok().map(|_| (handle, Some(keep)))
        };
        &self.0.get_or_init(|| start().unwrap_or_else(|| (Handle::current(), None))).0
    }
}

pub(super) enum Spectators {
    Few(BTreeMap<u64, Outbox>),
    Crowd(BTreeSet<u64>, mpsc::Sender<Order>),
}

pub(super) enum Order {
    Add(u64, Outbox),
    Remove(u64),
    Send(Utf8Bytes),
}

impl Order {
    fn carry_out(self, outboxes: &mut BTreeMap<u64, Outbox>) {
        match self {
            Order::Add(id, outbox) => drop(outboxes.insert(id, outbox)),
            Order::Remove(id) => drop(outboxes.remove(&id)),
            Order::Send(frame) => outboxes.retain(|_, outbox| outbox.try_send(frame.clone()).is_ok()),
        }
    }
}

impl Default for Spectators {
    fn default() -> Spectators {
        Spectators::Few(BTreeMap::new())
    }
}

impl Spectators {
    pub(super) fn count(&self) -> usize {
        match self {
            Spectators::Few(outboxes) => outboxes.len(),
            Spectators::Crowd(ids, _) => ids.len(),
        }
    }

    pub(super) fn is_crowd(&self) -> bool {
        matches!(self, Spectators::Crowd(..))
    }

    pub(super) fn add(&mut self, id: u64, outbox: Outbox, gallery: &Gallery) {
        if let Spectators::Few(outboxes) = self
            && outboxes.len() >= FEW
        {
            let (mut outboxes, (orders, mut queue)) = (std::mem::take(outboxes), mpsc::channel::<Order>(ORDERS));
            *self = Spectators::Crowd(outboxes.keys().copied().collect(), orders);
            gallery.runtime().spawn(async move {
                while let Some(order) = queue.recv().await {
                    order.carry_out(&mut outboxes);
                }
            });
        }
        self.order(Order::Add(id, outbox));
    }

    pub(super) fn order(&mut self, order: Order) {
        match self {
            Spectators::Few(outboxes) => order.carry_out(outboxes),
            Spectators::Crowd(ids, orders) => {
                match &order {
                    Order::Add(id, _) => drop(ids.insert(*id)),
                    Order::Remove(id) => drop(ids.remove(id)),
                    Order::Send(_) => {}
                }
                if ids.is_empty() || orders.try_send(order).is_err() {
                    *self = Spectators::default();
                }
            }
        }
    }
}
