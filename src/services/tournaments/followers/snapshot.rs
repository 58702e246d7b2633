//! One version of a tournament, built once for everyone who reads it on this node.

use std::{
    collections::HashMap,
    mem::take,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Map, Value, json};
use tokio::sync::OnceCell;
use tokio_util::bytes::Bytes;
use uuid::Uuid;

use crate::{
    store::TournamentStamp,
    support::{gzip::SharedTail, time::Millis},
    wire::{
        Countdowns, EntrantKind, Format, Patch, Placing, Showing, Tournament, TournamentCounts, TournamentGame,
        TournamentPairing,
    },
};

/// How the name ends of each field of a `Tournament` that counts down.
const COUNTDOWN: &str = "_in_ms";

static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);

pub(crate) struct Snapshot {
    /// No other snapshot in this process has it.
    pub(super) serial: u64,
    pub(super) stamp: TournamentStamp,
    pub version: u32,
    pub(super) format: Format,
    pub(super) round: u32,
    pub(super) organisers: Vec<Uuid>,
    pub(super) counts: TournamentCounts,
    /// The fields of the `Tournament`, but for its three lists and the countdowns that run.
    pub(super) facts: Map<String, Value>,
    deadlines: Vec<(String, Millis)>,
    pub standings: Vec<Placing>,
    pub(super) pairings: Vec<TournamentPairing>,
    games: Vec<TournamentGame>,
    /// Each entrant's index in `standings`.
    pub(super) places: HashMap<Uuid, usize>,
    /// By index in `standings`: that entrant's indexes in `pairings`.
    pub(super) pairings_by_place: Vec<Vec<usize>>,
    /// The patches that lead here from other snapshots, by their serials. Followers who show the same share them.
    pub(super) patches: Mutex<HashMap<(u64, Showing), Patch>>,
    /// The whole `Tournament`, once somebody has asked for it.
    pub(super) whole: OnceCell<SharedTail>,
}

#[derive(Serialize)]
struct Whole<'a> {
    #[serde(flatten)]
    facts: &'a Map<String, Value>,
    standings: &'a [Placing],
    pairings: &'a [TournamentPairing],
    games: &'a [TournamentGame],
}

impl Snapshot {
    /// `now` is the time from which the tournament's countdowns run.
    pub(super) fn new(mut tournament: Tournament, stamp: TournamentStamp, now: Millis) -> Snapshot {
        let standings = take(&mut tournament.standings);
        let pairings = take(&mut tournament.pairings);
        let games = take(&mut tournament.games);
        let Value::Object(mut facts) = json!(tournament) else { unreachable!("a tournament is a struct") };
        let deadlines = facts.iter().filter(|(name, _)| name.ends_with(COUNTDOWN));
        let deadlines = Vec::from_iter(deadlines.filter_map(|(name, left)| Some((name.clone(), now + left.as_i64()?))));
        for name in deadlines.iter().map(|(name, _)| name.as_str()).chain(["standings", "pairings", "games"]) {
            facts.remove(name);
        }

        let places: HashMap<Uuid, usize> = standings.iter().map(|placing| placing.player.id).zip(0..).collect();
        let mut pairings_by_place = vec![Vec::new(); standings.len()];
        for (index, pairing) in pairings.iter().enumerate() {
            for player in pairing.player_ids.iter().flatten() {
                pairings_by_place[places[player]].push(index);
            }
        }
        Snapshot {
            serial: NEXT_SERIAL.fetch_add(1, Relaxed),
            stamp,
            version: tournament.version,
            format: tournament.summary.format,
            round: tournament.round,
            organisers: tournament.co_organisers.iter().copied().chain([tournament.summary.organiser.id]).collect(),
            counts: counts(&standings, &games),
            facts,
            deadlines,
            standings,
            pairings,
            games,
            places,
            pairings_by_place,
            patches: Mutex::default(),
            whole: OnceCell::new(),
        }
    }

    pub(super) fn countdowns(&self, now: Millis) -> Countdowns {
        self.deadlines.iter().map(|(name, at)| (name.clone(), (at - now).max(0) as u64)).collect()
    }

    pub(super) fn games_of(&self, pairing: &TournamentPairing) -> &[TournamentGame] {
        let board = (pairing.round, pairing.board);
        let first = self.games.partition_point(|game| (game.round, game.board) < board);
        let end = self.games.partition_point(|game| (game.round, game.board) <= board);
        &self.games[first..end]
    }

    /// How the whole `Tournament` begins as JSON: with all that depends on the time.
    pub(super) fn head(&self, now: Millis) -> String {
        self.countdowns(now).iter().fold("{".to_owned(), |head, (name, left)| format!("{head}\"{name}\":{left},"))
    }

    /// What follows [`Snapshot::head`].
    pub(super) fn tail(&self) -> SharedTail {
        let whole =
            Whole { facts: &self.facts, standings: &self.standings, pairings: &self.pairings, games: &self.games };
        let json = serde_json::to_vec(&whole).expect("a tournament is plain data");
        SharedTail::new(Bytes::from(json).slice("{".len()..))
    }
}

fn counts(standings: &[Placing], games: &[TournamentGame]) -> TournamentCounts {
    let count = |is_counted: fn(&Placing) -> bool| standings.iter().filter(|placing| is_counted(placing)).count();
    TournamentCounts {
        entrants: standings.len(),
        present: count(|placing| !placing.withdrawn),
        pupils: count(|placing| placing.kind == EntrantKind::Pupil),
        leaders: count(|placing| placing.rank == 1),
        in_play: games.iter().filter(|game| game.result.is_none()).count(),
    }
}
