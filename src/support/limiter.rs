//! Rate limits, and limits on how many of something are held at once. Each can be turned off.

use std::{collections::HashMap, hash::Hash, num::NonZeroU32, sync::Arc, time::Duration};

use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, clock::Clock};
use parking_lot::Mutex;

use crate::wire::Problem;

/// The refusal for a limit that lifts only when others leave, so that the real wait is unknown.
pub(crate) fn try_again_soon(cause: impl std::fmt::Display) -> Problem {
    Problem::rate_limited(cause, Duration::from_secs(5))
}

fn quota(burst: u32, per_minute: u32) -> Quota {
    let positive = |count| NonZeroU32::new(count).expect("a limit is above zero");
    Quota::per_minute(positive(per_minute)).allow_burst(positive(burst))
}

/// A token bucket for each key: a burst, and then so many a minute.
pub(crate) struct RateLimit<K: Hash + Eq + Clone> {
    limiter: Option<DefaultKeyedRateLimiter<K>>,
    /// The number of keys at which the idle ones are next dropped.
    prune_at: Mutex<usize>,
    what: &'static str,
}

impl<K: Hash + Eq + Clone> RateLimit<K> {
    pub(crate) fn new(is_on: bool, burst: u32, per_minute: u32, what: &'static str) -> RateLimit<K> {
        let limiter = is_on.then(|| DefaultKeyedRateLimiter::keyed(quota(burst, per_minute)));
        RateLimit { limiter, prune_at: 0.into(), what }
    }

    pub(crate) fn admit(&self, key: &K) -> Result<(), Problem> {
        let Some(limiter) = &self.limiter else { return Ok(()) };
        if let Some(mut prune_at) = self.prune_at.try_lock().filter(|prune_at| limiter.len() > **prune_at) {
            limiter.retain_recent();
            limiter.shrink_to_fit();
            *prune_at = 2 * limiter.len() + 1000;
        }
        limiter.check_key(key).map_err(|refusal| {
            Problem::rate_limited(format!("too many {}", self.what), refusal.wait_time_from(limiter.clock().now()))
        })
    }
}

/// The rate limit on one socket's frames.
pub(crate) struct FrameRate(Option<Box<DefaultDirectRateLimiter>>);

impl FrameRate {
    pub(crate) fn new(is_on: bool, burst: u32, per_minute: u32) -> FrameRate {
        FrameRate(is_on.then(|| Box::new(DefaultDirectRateLimiter::direct(quota(burst, per_minute)))))
    }

    pub(crate) fn admit(&self) -> Result<(), Problem> {
        let Some(limiter) = &self.0 else { return Ok(()) };
        limiter.check().map_err(|refusal| {
            Problem::rate_limited("too many frames on this socket", refusal.wait_time_from(limiter.clock().now()))
        })
    }
}

type Counts<K> = Arc<Mutex<HashMap<K, usize>>>;

/// The most [`Slot`]s that each key may hold at one time.
pub(crate) struct CountLimit<K> {
    held: Option<Counts<K>>,
    most: usize,
    what: &'static str,
}

/// One of a [`CountLimit`], until it is dropped.
pub(crate) struct Slot<K: Hash + Eq>(Option<(Counts<K>, K)>);

impl<K: Hash + Eq + Clone> CountLimit<K> {
    pub(crate) fn new(is_on: bool, most: usize, what: &'static str) -> CountLimit<K> {
        CountLimit { held: is_on.then(Arc::default), most, what }
    }

    pub(crate) fn admit(&self, key: K) -> Result<Slot<K>, Problem> {
        let Some(held) = &self.held else { return Ok(Slot(None)) };
        let mut counts = held.lock();
        let count = counts.entry(key.clone()).or_default();
        if *count >= self.most {
            return Err(try_again_soon(format!("too many {}: the limit is {}", self.what, self.most)));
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
