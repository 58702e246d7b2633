//! Every limit on rates and counts, by player first and by address only loosely. `docs/hosts/limits.md` lists them.
//!
//! A handler may check a limit before it calls its service. The service checks those that depend on its other checks,
//! or on what is stored.

use uuid::Uuid;

use crate::{
    config::LimitOptions,
    rules::Seat,
    services::{player_locks::PlayerLocks, storage_budget::StorageBudget},
    store::SecretHash,
    support::{
        limiter::{CountLimit, FrameRate, RateLimit},
        net::Address,
    },
};

const MEGABYTE: f64 = 1e6;

/// Whose attempts at an account's password are counted together.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum AttemptSource {
    NewDevice(Address),
    KnownDevice,
    SignedIn(SecretHash),
    /// Tries at the recovery code, which whoever has forgotten the password must still have left.
    Recovery(Address),
}

pub(crate) struct Limits {
    pub is_on: bool,
    pub address_requests: RateLimit<Address>,
    pub player_requests: RateLimit<Uuid>,
    pub guests: RateLimit<Address>,
    pub sign_ins: RateLimit<Address>,
    pub registrations: RateLimit<Address>,
    pub password_attempts: RateLimit<(Uuid, AttemptSource)>,
    pub new_device_attempts: RateLimit<Uuid>,
    pub challenges: RateLimit<(Uuid, Uuid)>,
    pub chat: RateLimit<Uuid>,
    pub room_chat: RateLimit<(Uuid, Option<Seat>)>,
    pub reports: RateLimit<Uuid>,
    pub address_reports: RateLimit<Address>,
    pub new_rooms: RateLimit<Uuid>,
    pub exports: RateLimit<Address>,
    pub analyses: RateLimit<Address>,
    pub qr_codes: RateLimit<Address>,
    pub pictures: RateLimit<Address>,
    pub entrants: RateLimit<Uuid>,
    pub class_lists: RateLimit<Address>,
    pub agent_tokens: RateLimit<Address>,
    pub agents: CountLimit<Address>,
    pub import_files: CountLimit<Address>,
    pub address_connections: CountLimit<Address>,
    pub player_sockets: CountLimit<Uuid>,
    pub spectators: Option<usize>,
    pub open_rooms: Option<u32>,
    pub open_tournaments: Option<u32>,
    pub player_locks: PlayerLocks,
    pub storage: StorageBudget,
}

impl Limits {
    pub(crate) fn new(options: LimitOptions) -> Limits {
        let is_on = !options.no_rate_limits;
        Limits {
            is_on,
            address_requests: RateLimit::new(is_on, 20_000, 60_000, "requests from this address"),
            player_requests: RateLimit::new(is_on, 600, 3000, "requests by this player"),
            guests: RateLimit::new(is_on, 1000, 120, "new guests from this address"),
            sign_ins: RateLimit::new(is_on, 1000, 120, "sign-ins from this address"),
            registrations: RateLimit::new(is_on, 300, 30, "new accounts from this address"),
            password_attempts: RateLimit::new(is_on, 10, 3, "tries at this account's password"),
            new_device_attempts: RateLimit::new(is_on, 100, 30, "tries at this account's password from new devices"),
            challenges: RateLimit::new(is_on, 20, 10, "challenges to this player"),
            chat: RateLimit::new(is_on, 15, 30, "lines of chat by this player"),
            room_chat: RateLimit::new(is_on, 60, 240, "lines of chat in this room"),
            reports: RateLimit::new(is_on, 30, 2, "reports by this player"),
            address_reports: RateLimit::new(is_on, 200, 10, "reports from this address"),
            new_rooms: RateLimit::new(is_on, 120, 60, "new rooms and imports by this player"),
            exports: RateLimit::new(is_on, 300, 60, "exports from this address"),
            qr_codes: RateLimit::new(is_on, 2000, 600, "QR codes for this address"),
            analyses: RateLimit::new(is_on, 600, 600, "analyses, reviews and puzzles from this address"),
            pictures: RateLimit::new(is_on, 600, 300, "pictures for this address"),
            entrants: RateLimit::new(is_on, 2000, 120, "tournament entries by this player"),
            class_lists: RateLimit::new(is_on, 300, 60, "class lists from this address"),
            agent_tokens: RateLimit::new(is_on, 300, 60, "tries at an agent's token from this address"),
            agents: CountLimit::new(is_on, 256, "agents from this address"),
            import_files: CountLimit::new(is_on, 8, "files being imported from this address"),
            address_connections: CountLimit::new(is_on, 4000, "connections from this address"),
            player_sockets: CountLimit::new(is_on, 128, "sockets of this player"),
            spectators: is_on.then_some(options.max_spectators),
            open_rooms: is_on.then_some(options.max_open_rooms),
            open_tournaments: is_on.then_some(50),
            player_locks: PlayerLocks::default(),
            storage: StorageBudget::new(is_on, options.player_storage * MEGABYTE, options.address_storage * MEGABYTE),
        }
    }

    /// For the host's own commands.
    pub(crate) fn none() -> Limits {
        Limits::new(LimitOptions {
            no_rate_limits: true,
            max_spectators: 0,
            max_open_rooms: 0,
            player_storage: 0.0,
            address_storage: 0.0,
        })
    }

    pub(crate) fn frames(&self) -> FrameRate {
        FrameRate::new(self.is_on, 100, 1200)
    }
}
