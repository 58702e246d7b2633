//! A budget of stored bytes for each player and each address, so that no client can fill the database.
//!
//! It is a token bucket that may be overdrawn. What has begun is always stored and charged, and only new things are
//! refused until the debt is repaid.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use uuid::Uuid;

use crate::{domain::room::RoomSettings, support::net::Address, wire::Problem};

/// About what SQLite takes for one of a room's events.
pub(crate) const EVENT_BYTES: u64 = 64;
/// For a room's first event, and its rows in the indexes.
pub(crate) const ROOM_BYTES: u64 = 800;
/// For each move that a room begins with.
const GIVEN_MOVE_BYTES: u64 = 24;
/// For any other row with its indexes, such as an entrant, or a line of chat without its text.
pub(crate) const ROW_BYTES: u64 = 200;

/// An empty budget is full again after this long.
const REFILL: Duration = Duration::from_secs(10 * 3600);
/// The part of a budget that is kept for games and chat, so that one flood of imports can't stop a school from playing.
const RESERVE: f64 = 0.2;
/// A player with a full budget is remembered this long, for their address.
const REMEMBERED_FOR: Duration = Duration::from_secs(600);

/// What it takes to open a room.
pub(crate) fn opening_bytes(settings: &RoomSettings) -> u64 {
    ROOM_BYTES + GIVEN_MOVE_BYTES * settings.moves.len() as u64
}

pub(crate) struct StorageBudget {
    is_on: bool,
    player_bytes: f64,
    address_bytes: f64,
    accounts: Mutex<Accounts>,
}

#[derive(Default)]
struct Accounts {
    players: HashMap<Uuid, PlayerAccount>,
    addresses: HashMap<Address, Bucket>,
    /// The number of accounts at which the idle ones are next dropped.
    prune_at: usize,
}

struct PlayerAccount {
    bucket: Bucket,
    /// Where they last came from. It is charged whatever they are.
    address: Option<Address>,
}

#[derive(Clone, Copy)]
struct Bucket {
    full_at: Instant,
}

impl Bucket {
    /// `part` is a fraction of the whole budget.
    fn take(&mut self, part: f64, now: Instant) {
        self.full_at = self.full_at.max(now) + REFILL.mul_f64(part);
    }

    /// How long until it holds this part of the whole budget.
    fn wait(self, part: f64, now: Instant) -> Duration {
        self.full_at.saturating_duration_since(now + REFILL.mul_f64(1.0 - part))
    }
}

impl StorageBudget {
    pub(crate) fn new(is_on: bool, player_bytes: f64, address_bytes: f64) -> StorageBudget {
        StorageBudget { is_on, player_bytes, address_bytes, accounts: Mutex::default() }
    }

    /// From now on, this address shares the player's charges and refusals.
    pub(crate) fn set_address(&self, player: Uuid, address: Address) {
        if self.is_on {
            self.accounts.lock().player(player, Instant::now()).address = Some(address);
        }
    }

    /// Refuses while the player or their address is overdrawn.
    pub(crate) fn admit(&self, player: Uuid) -> Result<(), Problem> {
        self.spend(player, 0)
    }

    /// For what a program can repeat without end, such as an import. It refuses sooner, and leaves the reserve.
    pub(crate) fn admit_bulk(&self, player: Uuid) -> Result<(), Problem> {
        if self.is_on { self.accounts.lock().check(player, RESERVE, Instant::now()) } else { Ok(()) }
    }

    /// Admits and charges in one step, so that simultaneous requests overdraw a budget by one of them at most.
    pub(crate) fn spend(&self, player: Uuid, bytes: u64) -> Result<(), Problem> {
        if self.is_on {
            self.spend_at(player, bytes, Instant::now())?;
        }
        Ok(())
    }

    /// For what is stored already.
    pub(crate) fn charge(&self, player: Uuid, bytes: u64) {
        if self.is_on {
            self.take(&mut self.accounts.lock(), player, bytes, Instant::now());
        }
    }

    fn spend_at(&self, player: Uuid, bytes: u64, now: Instant) -> Result<(), Problem> {
        let mut accounts = self.accounts.lock();
        accounts.check(player, 0.0, now)?;
        self.take(&mut accounts, player, bytes, now);
        Ok(())
    }

    fn take(&self, accounts: &mut Accounts, player: Uuid, bytes: u64, now: Instant) {
        let account = accounts.player(player, now);
        account.bucket.take(bytes as f64 / self.player_bytes, now);
        if let Some(address) = account.address {
            let bucket = accounts.addresses.entry(address).or_insert(Bucket { full_at: now });
            bucket.take(bytes as f64 / self.address_bytes, now);
        }
    }
}

impl Accounts {
    fn player(&mut self, id: Uuid, now: Instant) -> &mut PlayerAccount {
        if self.players.len() + self.addresses.len() > self.prune_at {
            self.prune(now);
        }
        let account =
            self.players.entry(id).or_insert(PlayerAccount { bucket: Bucket { full_at: now }, address: None });
        account.bucket.take(0.0, now);
        account
    }

    fn prune(&mut self, now: Instant) {
        self.players.retain(|_, account| account.bucket.full_at + REMEMBERED_FOR > now);
        self.addresses.retain(|_, bucket| bucket.full_at > now);
        self.players.shrink_to_fit();
        self.addresses.shrink_to_fit();
        self.prune_at = 2 * (self.players.len() + self.addresses.len()) + 1000;
    }

    fn check(&self, player: Uuid, needed: f64, now: Instant) -> Result<(), Problem> {
        let Some(account) = self.players.get(&player) else { return Ok(()) };
        let address = account.address.and_then(|address| self.addresses.get(&address));
        let player_wait = account.bucket.wait(needed, now);
        let address_wait = address.map_or(Duration::ZERO, |bucket| bucket.wait(needed, now));
        let (wait, who) = (player_wait, "player").max((address_wait, "address"));
        if wait.is_zero() {
            return Ok(());
        }
        Err(Problem::rate_limited(format!("too much has been stored by this {who}; games under way go on"), wait)
            .with_cause("storage_budget"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_debt_is_repaid_by_the_stated_time_and_idle_accounts_are_dropped() {
        let budget = StorageBudget::new(true, 1000.0, 10_000.0);
        let player = Uuid::new_v4();
        budget.set_address(player, Address::of([192, 0, 2, 1].into()));
        let now = Instant::now();
        budget.spend_at(player, 1500, now).unwrap();
        let wait = Duration::from_millis(budget.spend_at(player, 1, now).unwrap_err().retry_after_ms.unwrap());
        assert_eq!(wait.as_secs(), REFILL.as_secs() / 2);
        assert!(budget.spend_at(player, 1, now + wait - Duration::from_secs(1)).is_err());
        budget.spend_at(player, 1, now + wait).unwrap();

        let mut accounts = budget.accounts.lock();
        accounts.prune(now + REFILL);
        assert_eq!((accounts.players.len(), accounts.addresses.len()), (1, 0));
        accounts.prune(now + 2 * REFILL);
        assert!(accounts.players.is_empty());
    }
}
