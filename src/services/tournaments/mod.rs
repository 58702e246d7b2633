//! Runs tournaments. Every change, by a caller or by the [`sweeper`], on whichever node, is a compare-and-set: read the
//! tournament, change it in memory, and commit it with its new rooms only if nobody has changed it meanwhile.

mod absences;
mod agent_withdrawals;
mod agents;
mod consent;
mod entrants;
mod entry_cost;
mod followers;
mod organiser;
mod reads;
mod series;
mod sweeper;

use std::{collections::HashSet, sync::Arc};

pub(crate) use followers::{FollowRequest, FollowerSocket};
use futures_util::{StreamExt, stream};
use serde::{Serialize, de::DeserializeOwned};
use tokio::sync::{Mutex, Notify};
use uuid::Uuid;

use self::followers::Followers;
use crate::{
    domain::{
        bots::bot_level,
        room::{Room, RoomSettings},
        tournament::{TournamentSettings, TournamentState},
    },
    services::{
        class_rules::check_may_meet_strangers,
        fair_starts,
        idempotency::replay_or,
        limits::Limits,
        rooms::{Rooms, cannot_play},
        settings::Settings,
        storage_budget::ROOM_BYTES,
    },
    store::{Counted, IdempotencyClaim, PlayerKind, Rounds, Seating, Store, database_is_down},
    support::{heavy_reads::HeavyReads, id::new_sortable_id, limiter::try_again_soon, time::Millis},
    wire::{Code, EntrantKind, NewTournament, Player, Problem, Seeding, TournamentStatus, TournamentSummary},
};

/// How often a change is tried while other nodes keep getting in first.
const ATTEMPTS: usize = 20;
const LOCKS: usize = 64;
const ENDED_AT_ONCE: usize = 32;

pub(crate) struct Tournaments {
    store: Store,
    rooms: Rooms,
    limits: Arc<Limits>,
    settings: Arc<Settings>,
    /// Striped by id. A node changes a tournament under its lock, so that only other nodes can make it retry.
    locks: [Mutex<()>; LOCKS],
    followers: Arc<Followers>,
    /// Apart from history's turns, so that no export keeps an entrant from hearing of their next game.
    views: Arc<HeavyReads>,
    game_ended: Arc<Notify>,
}

impl Tournaments {
    pub(crate) fn new(
        store: Store,
        rooms: Rooms,
        limits: Arc<Limits>,
        settings: Arc<Settings>,
        views: Arc<HeavyReads>,
    ) -> Tournaments {
        Tournaments {
            followers: Followers::new(store.clone(), views.clone()),
            store,
            rooms,
            limits,
            settings,
            locks: std::array::from_fn(|_| Mutex::new(())),
            views,
            game_ended: Arc::default(),
        }
    }

    pub(crate) async fn create(
        &self,
        organiser: &Player,
        asked: NewTournament,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<TournamentSummary, Problem> {
        replay_or(&self.store, claim, async {
            self.limits.new_rooms.admit(&organiser.id)?;
            self.limits.storage.admit(organiser.id)?;
            check_may_meet_strangers(&self.store, organiser.id).await?;
            let now = self.store.now();
            let settings = TournamentSettings::new(asked, now, &self.store.calendar())?;
            let tournament = TournamentState::new(new_sortable_id(now), organiser.clone(), settings, now);
            let summary = tournament.summary(&self.store.calendar());
            let (_locked, mut tx) = self.limits.player_locks.begin(&self.store, &[organiser.id]).await?;
            if let Some(earlier) = tx.save_answer(claim, &summary, now).await? {
                return Ok(earlier);
            }
            if tx.is_barred(Seating::alone(organiser.id)).await? {
                return Err(cannot_play());
            }
            if let Some(most) = self.limits.open_tournaments
                && tx.count(Counted::UnfinishedTournaments, organiser.id).await? >= most
            {
                return Err(try_again_soon(format!("you have {most} unfinished tournaments: end one first")));
            }
            tx.add_tournament(&tournament).await?;
            tx.commit().await?;
            self.limits.storage.charge(organiser.id, ROOM_BYTES);
            Ok(summary)
        })
        .await
    }

    pub(crate) async fn load(&self, id: Uuid) -> Result<TournamentState, Problem> {
        self.store.tournament(id).await?.ok_or_else(|| no_such_tournament(id))
    }

    /// With the ratings that seeding needs.
    async fn load_to_change(&self, id: Uuid, rounds: Rounds) -> Result<TournamentState, Problem> {
        let mut tournament = self.store.tournament_with(id, rounds).await?.ok_or_else(|| no_such_tournament(id))?;
        if tournament.settings.seeding == Seeding::Rating && tournament.status != TournamentStatus::Finished {
            let players = Vec::from_iter(tournament.entrants.iter().map(|entrant| entrant.player.id));
            let ratings = self.store.ratings(players).await?;
            let game = tournament.settings.setup.game;
            for entrant in &mut tournament.entrants {
                entrant.rating = ratings.get(&(entrant.player.id, game)).map(|rating| rating.shown());
            }
        }
        Ok(tournament)
    }

    async fn change<T: Serialize + DeserializeOwned>(
        &self,
        id: Uuid,
        claim: Option<&IdempotencyClaim>,
        decide: impl Fn(&mut TournamentState) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        self.change_with(id, Rounds::ForPairing, claim, decide).await
    }

    async fn change_with<T: Serialize + DeserializeOwned>(
        &self,
        id: Uuid,
        rounds: Rounds,
        claim: Option<&IdempotencyClaim>,
        decide: impl Fn(&mut TournamentState) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let Tournaments { store, rooms, locks, followers, .. } = self;
        let _lock = locks[id.as_u128() as usize % LOCKS].lock().await;
        for _ in 0..ATTEMPTS {
            let before = self.load_to_change(id, rounds).await?;
            let mut after = before.clone();
            let now = store.now();
            for (player, absence) in store.absentees(id).await? {
                after.go_on_without(player, &absence)?;
            }
            let were_present = present_players(&after);
            let answer = decide(&mut after)?;
            after.put_off_missed_start(&before, now);
            let arrivals =
                Vec::from_iter(present_players(&after).difference(&were_present).copied().map(Seating::alone));
            // Pairing a large field is too much work for a thread that also carries moves.
            let advanced = tokio::task::spawn_blocking(move || {
                after.advance(now, || new_sortable_id(now));
                after
            });
            let mut after = advanced.await.map_err(|_| Code::Unavailable.because("the round could not be paired"))?;
            if after != before || claim.is_some() {
                after.version += 1;
                let opened = new_rooms(&before, &after, store.now())?;
                let mut tx = store.begin().await?;
                if !tx.update_tournament(&before, &after, now).await? {
                    continue;
                }
                if let Some(earlier) = tx.save_answer(claim, &answer, now).await? {
                    return Ok(earlier);
                }
                consent::check_consent(&mut tx, &before, &after).await?;
                // In this commit, so that neither a crash nor a second node can lose or repeat a board.
                if let Some(next) = after.next_in_series(&before, new_sortable_id(now), now, rand::random) {
                    tx.add_next_in_series(&next, now).await?;
                }
                tx.add_players_if_new(new_players(&before, &after), now).await?;
                if !tx.admit_seatings(arrivals).await? {
                    return Err(cannot_play());
                }
                // Someone who was paired has just become absent.
                if !rooms.commit_with_rooms(tx, &opened).await? {
                    continue;
                }
                self.limits.storage.charge(after.organiser.id, entry_cost::bytes_of_openings(&after, &opened));
                followers.note_change(id);
            }
            // The sweeper comes back for any that fail.
            let end = |(room, ruling)| async move { drop(rooms.end(room, ruling).await) };
            stream::iter(Vec::from_iter(after.overruled_rooms())).for_each_concurrent(ENDED_AT_ONCE, end).await;
            return Ok(answer);
        }
        Err(database_is_down())
    }
}

fn no_such_tournament(id: Uuid) -> Problem {
    Code::NotFound.because(format!("there is no tournament {id}"))
}

fn present_players(tournament: &TournamentState) -> HashSet<Uuid> {
    tournament.present().into_iter().map(|index| tournament.entrants[index].player.id).collect()
}

fn new_rooms(before: &TournamentState, after: &TournamentState, now: Millis) -> Result<Vec<Room>, Problem> {
    let known = before.live_rooms();
    let settings = &after.settings;
    let open = |id: Uuid, seats: [usize; 2], lot: u64| {
        let players = seats.map(|index| after.entrants[index].player.id);
        let room_settings = RoomSettings {
            clock: settings.clock,
            // Any of its games leads to the tournament, and so to its pupils' names.
            public: settings.public && after.classes.iter().all(|class| class.open_play),
            rated: settings.rated,
            fair_start: settings.fair_start,
            tournament: Some(after.id),
            // Built-in bots always come, though in a large field they may have to queue.
            show_up_s: players.iter().any(|&player| bot_level(player).is_none()).then_some(settings.show_up_s),
            ..RoomSettings::new(settings.setup.clone(), players.map(Some))
        };
        Room::open(id, fair_starts::with_board(room_settings, lot), now)
            .map_err(|error| Code::BadRequest.because(error))
    };
    let mut rooms = Vec::new();
    for pairing in after.pairings() {
        for (seats, leg) in pairing.games() {
            if let Some(id) = leg.live_room().filter(|id| !known.contains(id)) {
                rooms.push(open(id, seats, pairing.lot())?);
            }
        }
    }
    Ok(rooms)
}

/// The entrants who may come into being with their entry: pupils, and copies of a built-in bot.
fn new_players<'a>(before: &TournamentState, after: &'a TournamentState) -> Vec<(&'a Player, PlayerKind)> {
    let known: HashSet<Uuid> = before.entrants.iter().map(|entrant| entrant.player.id).collect();
    let added = after.entrants.iter().filter(|entrant| !known.contains(&entrant.player.id));
    let new = added.filter_map(|entrant| match entrant.kind {
        EntrantKind::Pupil => Some((&entrant.player, PlayerKind::Pupil)),
        _ => bot_level(entrant.player.id).map(|_| (&entrant.player, PlayerKind::Builtin)),
    });
    new.collect()
}
