//! Asking for a game's tables, and learning how far they are.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;

use super::pauses::Pauses;
use crate::{
    engine::{
        Tables, catalog,
        tables::{TableId, TableLimits, TableSpec},
    },
    rules::Game,
    wire::TableBuild,
};

/// The tables of one game, each after those that it is computed from.
pub(super) type Needed = Arc<[Box<dyn TableSpec>]>;

#[derive(Clone)]
pub(super) struct Request {
    pub needed: Needed,
    /// Cancelled once the builder has done what it can.
    pub served: CancellationToken,
}

pub(crate) struct TableBuilds {
    pub(crate) tables: Tables,
    /// None if the host has turned builds off.
    pub(super) limits: Option<TableLimits>,
    /// No two end in the same table, so there are no more requests than tables.
    requests: Mutex<VecDeque<Request>>,
    has_request: Notify,
    pub(super) arrivals: watch::Sender<()>,
    pub(super) pauses: Mutex<Pauses>,
    /// The table that is being computed, and the share of it that is done.
    pub(super) under_way: Mutex<Option<(TableId, f64)>>,
    /// Of the tables within the limits. The builder works them out, since that takes a while.
    pub(super) lengths: OnceLock<BTreeMap<TableId, usize>>,
}

impl TableBuilds {
    pub(super) fn new(tables: Tables, limits: Option<TableLimits>) -> TableBuilds {
        TableBuilds {
            tables,
            limits,
            requests: Mutex::default(),
            has_request: Notify::new(),
            arrivals: watch::Sender::new(()),
            pauses: Mutex::default(),
            under_way: Mutex::default(),
            lengths: OnceLock::new(),
        }
    }

    /// Asks for the tables that would help with the game. None if they are here, or won't come.
    pub(crate) fn ask_for(&self, game: &Game) -> Option<TableBuild> {
        self.progress(&self.request(game)?.needed)
    }

    /// As [`TableBuilds::ask_for`], but first waits up to this long for them.
    pub(crate) async fn wait_for(&self, game: &Game, wait: Duration) -> Option<TableBuild> {
        let Request { needed, served } = self.request(game)?;
        let mut arrivals = self.arrivals.subscribe();
        let is_here = |table: &dyn TableSpec| self.tables.length(table.id()).is_some() && !self.is_wanted(table);
        let all_here = async { arrivals.wait_for(|()| needed.iter().all(|table| is_here(&**table))).await.is_ok() };
        tokio::time::timeout(wait, served.run_until_cancelled(all_here)).await.ok();
        self.progress(&needed)
    }

    /// Even if nothing is to be built, the builder looks for files that another process has written.
    fn request(&self, game: &Game) -> Option<Request> {
        let needed = Needed::from(catalog::tables_for(game));
        let last = needed.last()?.id();
        let mut requests = self.requests.lock();
        let ends_alike = |other: &&Request| other.needed.last().is_some_and(|table| table.id() == last);
        if let Some(earlier) = requests.iter().find(ends_alike) {
            return Some(earlier.clone());
        }
        let request = Request { needed, served: CancellationToken::new() };
        requests.push_back(request.clone());
        self.has_request.notify_one();
        Some(request)
    }

    pub(super) async fn next_request(&self) -> Request {
        loop {
            let request = self.requests.lock().pop_front();
            match request {
                Some(request) => return request,
                None => self.has_request.notified().await,
            }
        }
    }

    /// The place of the first table that is wanted, unless its last build has just failed.
    pub(super) fn next_to_build(&self, needed: &Needed) -> Option<usize> {
        let place = needed.iter().position(|table| self.is_wanted(&**table))?;
        (!self.pauses.lock().holds(needed[place].id(), Instant::now())).then_some(place)
    }

    fn is_wanted(&self, table: &dyn TableSpec) -> bool {
        self.limits.is_some_and(|limits| table.is_wanted(limits, self.tables.length(table.id())))
    }

    fn progress(&self, needed: &Needed) -> Option<TableBuild> {
        self.next_to_build(needed)?;
        let under_way = *self.under_way.lock();
        let mut all = 0.0_f64;
        let mut done = 0.0_f64;
        for table in needed.iter() {
            let length = self.lengths.get().and_then(|lengths| lengths.get(&table.id())).map_or(0, |length| *length);
            let share = match under_way {
                _ if !self.is_wanted(&**table) => 1.0,
                Some((id, share)) if id == table.id() => share,
                _ => 0.0,
            };
            all += length as f64;
            done += length as f64 * share;
        }
        Some(TableBuild { percent: (100.0 * done / all.max(1.0)).min(99.0) as u8 })
    }
}
