//! Limits on rates and counts, by player first and by address only loosely. `docs/hosts/limits.md` lists them.

use std::{
    collections::HashMap,
    hash::Hash,
    net::{IpAddr, Ipv6Addr},
    num::NonZeroU32,
    sync::Arc,
    time::Duration,
};

use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, clock::Clock};
use parking_lot::Mutex;
use uuid::Uuid;

use super::extract::Address;
use crate::{
    api::{App, routes::accounts::Guesser},
    config::LimitOptions,
    rules::Seat,
    store::RoomList,
    wire::Problem,
};

/// When to come back after a limit that only others' leaving lifts.
pub(in crate::api) const COME_BACK: Duration = Duration::from_secs(5);

pub(crate) struct Limits {
    is_on: bool,
    pub address_requests: Rate<Address>,
    pub player_requests: Rate<Uuid>,
    pub guests: Rate<Address>,
    pub sign_ins: Rate<Address>,
    pub registrations: Rate<Address>,
    pub guesses: Rate<(Uuid, Guesser)>,
    pub strangers_guesses: Rate<Uuid>,
    pub challenges: Rate<(Uuid, Uuid)>,
    pub chat: Rate<Uuid>,
    pub room_chat: Rate<(Uuid, Option<Seat>)>,
    pub new_rooms: Rate<Uuid>,
    pub exports: Rate<Address>,
    pub analyses: Rate<Address>,
    pub qr_codes: Rate<Address>,
    pub entrants: Rate<Uuid>,
    pub class_lists: Rate<Address>,
    pub agents: Count<Address>,
    pub address_connections: Count<Address>,
    pub player_sockets: Count<Uuid>,
    pub spectators: Option<usize>,
    pub open_rooms: Option<u32>,
    pub open_tournaments: Option<usize>,
}

impl Limits {
    pub(crate) fn new(options: LimitOptions) -> Limits {
        let is_on = !options.no_rate_limits;
        Limits {
            is_on,
            address_requests: Rate::new(is_on, 20_000, 60_000, "requests from this address"),
            player_requests: Rate::new(is_on, 600, 3000, "requests by this player"),
            guests: Rate::new(is_on, 1000, 120, "new guests from this address"),
            sign_ins: Rate::new(is_on, 1000, 120, "sign-ins from this address"),
            registrations: Rate::new(is_on, 300, 30, "new accounts from this address"),
            guesses: Rate::new(is_on, 10, 3, "tries at this account's password"),
            strangers_guesses: Rate::new(is_on, 100, 30, "tries at this account's password from new devices"),
            challenges: Rate::new(is_on, 20, 10, "challenges to this player"),
            chat: Rate::new(is_on, 15, 30, "lines of chat by this player"),
            room_chat: Rate::new(is_on, 60, 240, "lines of chat in this room"),
            new_rooms: Rate::new(is_on, 120, 60, "new rooms and imports by this player"),
            exports: Rate::new(is_on, 300, 60, "exports from this address"),
            qr_codes: Rate::new(is_on, 2000, 600, "QR codes for this address"),
            analyses: Rate::new(is_on, 600, 600, "analyses, reviews and puzzles from this address"),
            entrants: Rate::new(is_on, 2000, 120, "tournament entries by this player"),
            class_lists: Rate::new(is_on, 300, 60, "class lists from this address"),
            agents: Count::new(is_on, 256, "agents from this address"),
            address_connections: Count::new(is_on, 4000, "connections from this address"),
            player_sockets: Count::new(is_on, 128, "sockets of this player"),
            spectators: is_on.then_some(options.max_spectators),
            open_rooms: is_on.then_some(options.max_open_rooms),
            open_tournaments: is_on.then_some(50),
        }
    }

    pub(in crate::api) fn frames(&self) -> FrameRate {
        FrameRate(self.is_on.then(|| Box::new(DefaultDirectRateLimiter::direct(quota(100, 1200)))))
    }
}

/// The limits on asking for a new game. Rematches and a tournament's rounds have none.
pub(in crate::api) async fn admit_new_room(app: &App, player: Uuid) -> Result<(), Problem> {
    app.limits.new_rooms.admit(&player)?;
    let Some(most) = app.limits.open_rooms else { return Ok(()) };
    if app.rooms.strain().is_too_high() {
        return Err(Problem::rate_limited("the server is too busy for new games; those under way go on", COME_BACK));
    }
    if app.store.unfinished(RoomList::Of(player), None, most).await?.len() >= most as usize {
        let cause = format!("you have {most} unfinished games: finish or cancel one first");
        return Err(Problem::rate_limited(cause, COME_BACK));
    }
    Ok(())
}

impl Address {
    /// One IPv6 network counts as one address, since its owner has them all.
    pub(in crate::api) fn of(ip: IpAddr) -> Address {
        Address(match ip.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            v4 => v4,
        })
    }
}

fn quota(burst: u32, per_minute: u32) -> Quota {
    let positive = |count| NonZeroU32::new(count).expect("a limit is above zero");
    Quota::per_minute(positive(per_minute)).allow_burst(positive(burst))
}

/// So many at once, then so many a minute, for each key.
pub(crate) struct Rate<K: Hash + Eq + Clone> {
    limiter: Option<DefaultKeyedRateLimiter<K>>,
    /// The number of keys at which those that have rested are next dropped.
    tidy_at: Mutex<usize>,
    what: &'static str,
}

impl<K: Hash + Eq + Clone> Rate<K> {
    pub(crate) fn new(is_on: bool, burst: u32, per_minute: u32, what: &'static str) -> Rate<K> {
        let limiter = is_on.then(|| DefaultKeyedRateLimiter::keyed(quota(burst, per_minute)));
        Rate { limiter, tidy_at: 0.into(), what }
    }

    pub(crate) fn admit(&self, key: &K) -> Result<(), Problem> {
        let Some(limiter) = &self.limiter else { return Ok(()) };
        if let Some(mut tidy_at) = self.tidy_at.try_lock().filter(|tidy_at| limiter.len() > **tidy_at) {
            limiter.retain_recent();
            limiter.shrink_to_fit();
            *tidy_at = 2 * limiter.len() + 1000;
        }
        limiter.check_key(key).map_err(|refusal| {
            Problem::rate_limited(format!("too many {}", self.what), refusal.wait_time_from(limiter.clock().now()))
        })
    }
}

/// One socket's frames.
pub(in crate::api) struct FrameRate(Option<Box<DefaultDirectRateLimiter>>);

impl FrameRate {
    pub(in crate::api) fn admit(&self) -> Result<(), Problem> {
        let Some(limiter) = &self.0 else { return Ok(()) };
        limiter.check().map_err(|refusal| {
            Problem::rate_limited("too many frames on this socket", refusal.wait_time_from(limiter.clock().now()))
        })
    }
}

type Counts<K> = Arc<Mutex<HashMap<K, usize>>>;

/// So many at one time, for each key.
pub(crate) struct Count<K> {
    held: Option<Counts<K>>,
    most: usize,
    what: &'static str,
}

/// One of a [`Count`], until it is dropped.
pub(crate) struct Slot<K: Hash + Eq>(Option<(Counts<K>, K)>);

impl<K: Hash + Eq + Clone> Count<K> {
    pub(crate) fn new(is_on: bool, most: usize, what: &'static str) -> Count<K> {
        Count { held: is_on.then(Arc::default), most, what }
    }

    pub(crate) fn admit(&self, key: K) -> Result<Slot<K>, Problem> {
        let Some(held) = &self.held else { return Ok(Slot(None)) };
        let mut counts = held.lock();
        let count = counts.entry(key.clone()).or_default();
        if *count >= self.most {
            return Err(Problem::rate_limited(
                format!("too many {}: the limit is {}", self.what, self.most),
                COME_BACK,
            ));
        }
        *count += 1;
        Ok(Slot(Some((held.clone(), key))))
    }
}

impl<K: Hash + Eq> Drop for Slot<K> {
    fn drop(&mut self) {
        let Some((held, key)) = &self.0 else { return };
        let mut counts = held.lock();
        match counts.get_mut(key) {
            Some(count @ 2..) => *count -= 1,
            _ => drop(counts.remove(key)),
        }
    }
}
