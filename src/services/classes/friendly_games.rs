//! Friendly games that a teacher pairs. They are ordinary rooms, but one that nobody plays is soon aborted.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use futures_util::{StreamExt, TryStreamExt, stream};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Classes;
use crate::{
    domain::{
        class::{BlockedPairs, ClassState, MOST_PUPILS},
        fair_start,
        room::RoomSettings,
    },
    rules::{Game, Outcome, Reason, Seat, Setup},
    services::{fair_starts, idempotency::replay_or, rooms::cannot_play, storage_budget::opening_bytes},
    store::{IdempotencyClaim, database_is_down},
    support::{
        background::BackgroundTasks,
        time::{MINUTE, Millis},
    },
    wire::{ClassGame, ClassGames, Clock, Code, Command, FriendlyGame, FriendlyGames, NewFriendlyGames, Problem},
};

/// How long both seats have for their first moves.
const TIME_TO_BEGIN: Millis = 30 * MINUTE;
const SWEEP_EVERY: Duration = Duration::from_secs(5);
const ROOMS_PER_QUERY: u32 = MOST_PUPILS as u32;
const ENDED_AT_ONCE: usize = 32;

/// What is stored under an `Idempotency-Key`. It has no names that would outlast the class.
#[derive(Serialize, Deserialize)]
struct Paired {
    games: Vec<(Uuid, [Uuid; 2])>,
    left_over: Vec<Uuid>,
}

/// Everyone who is to play, each once.
fn chosen_players(class: &ClassState, caller: Uuid, asked: &NewFriendlyGames) -> Result<Vec<Uuid>, Problem> {
    let players = match (&asked.players, &asked.pairs) {
        (None, None) => class.active().map(|pupil| pupil.id).collect(),
        (Some(players), None) => players.clone(),
        (None, Some(pairs)) => pairs.as_flattened().to_vec(),
        (Some(_), Some(_)) => return Err(Code::BadRequest.because("give either players or pairs, not both")),
    };
    let mut seen = HashSet::new();
    for &player in &players {
        if player != caller {
            class.active_pupil(player)?;
        }
        if !seen.insert(player) {
            return Err(Code::BadRequest.because(format!("{player} is named twice")));
        }
    }
    if players.len() < 2 {
        return Err(Code::BadRequest.because("a game needs two players").with_cause("needs_two_players"));
    }
    Ok(players)
}

/// The pairs, and those who are left over.
fn pairs_of(
    mut players: Vec<Uuid>,
    chosen: Option<&[[Uuid; 2]]>,
    blocks: &BlockedPairs,
) -> Result<(Vec<[Uuid; 2]>, Vec<Uuid>), Problem> {
    let (pairs, left_over) = match chosen {
        Some(pairs) => (pairs.to_vec(), Vec::new()),
        None => {
            players.shuffle(&mut rand::rng());
            blocks.pair_in_order(&players)
        }
    };
    if pairs.is_empty() || pairs.iter().any(|&[one, other]| !blocks.may_meet(one, other)) {
        return Err(Code::Forbidden
            .because("one of these players has blocked the other: pair them with others")
            .with_cause("pair_blocked"));
    }
    Ok((pairs, left_over))
}

impl Classes {
    pub(crate) fn spawn_tasks(self: &Arc<Self>, tasks: &mut BackgroundTasks) {
        tasks.spawn("friendly games", self.clone().keep_aborting_unplayed());
    }

    /// Opens all of the games or none. These players' earlier friendly games are aborted, unless they are under way.
    pub(crate) async fn pair_friendly_games(
        &self,
        id: Uuid,
        caller: Uuid,
        asked: &NewFriendlyGames,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<FriendlyGames, Problem> {
        let Paired { games, left_over } =
            replay_or(&self.store, claim, self.open_friendly_games(id, caller, asked, claim)).await?;
        // The sweeper comes back for any that fail.
        self.abort_unplayed().await.ok();
        let ids = Vec::from_iter(games.iter().flat_map(|(_, seats)| *seats).chain(left_over.iter().copied()));
        let players = self.store.players(ids).await?;
        let player = |id: Uuid| players.get(&id).cloned().ok_or_else(database_is_down);
        let game = |(id, [first, second]): (Uuid, [Uuid; 2])| {
            Ok(FriendlyGame { id, players: [player(first)?, player(second)?] })
        };
        Ok(FriendlyGames {
            games: games.into_iter().map(game).collect::<Result<_, Problem>>()?,
            left_over: left_over.into_iter().map(player).collect::<Result<_, _>>()?,
        })
    }

    async fn open_friendly_games(
        &self,
        id: Uuid,
        caller: Uuid,
        asked: &NewFriendlyGames,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<Paired, Problem> {
        self.rooms.admit_new_room(caller)?;
        let setup = Setup::of(asked.game, asked.rules.clone(), asked.start.clone()).resolved()?;
        Game::new(&setup)?;
        if asked.fair_start {
            fair_start::check(&setup)?;
        }
        let settings =
            RoomSettings { clock: asked.clock, fair_start: asked.fair_start, ..RoomSettings::new(setup, [None; 2]) };
        let settings = settings.with_moves(&asked.moves)?;
        let (mut tx, class) = self.begin_change(id, caller).await?;
        class.require_unarchived()?;
        let players = chosen_players(&class, caller, asked)?;
        let blocks = tx.blocks_among(&players).await?;
        let (pairs, left_over) = pairs_of(players.clone(), asked.pairs.as_deref(), &blocks)?;
        settings.check_copies(pairs.len())?;
        let draft = |seats: &[Uuid; 2]| {
            let settings = RoomSettings { players: seats.map(Some), ..settings.clone() };
            self.rooms.draft(fair_starts::with_random_board(settings))
        };
        let rooms = pairs.iter().map(draft).collect::<Result<Vec<_>, _>>()?;
        let ids = Vec::from_iter(rooms.iter().map(|room| room.id));
        let paired = Paired { games: ids.iter().copied().zip(pairs).collect(), left_over };

        let now = self.store.now();
        if let Some(earlier) = tx.save_answer(claim, &paired, now).await? {
            return Ok(earlier);
        }
        // A game by correspondence has its own time for the first moves.
        let is_live = !matches!(asked.clock, Some(Clock::Correspondence { .. }));
        tx.make_friendly_games_due(&players, now).await?;
        tx.add_friendly_games(ids, is_live.then_some(now + TIME_TO_BEGIN)).await?;
        if !self.rooms.commit_with_rooms(tx, &rooms).await? {
            return Err(cannot_play());
        }
        // The pupils' own budgets refuse nothing here, so the teacher's must.
        self.limits.storage.charge(caller, opening_bytes(&settings) * rooms.len() as u64);
        Ok(paired)
    }

    /// Every unfinished game of the class's pupils, whoever made it.
    pub(crate) async fn unfinished_games(&self, id: Uuid, caller: Uuid) -> Result<ClassGames, Problem> {
        self.taught(id, caller).await?;
        let rooms = self.store.rooms_of_class(id, ROOMS_PER_QUERY).await?;
        let ids = Vec::from_iter(rooms.iter().map(|room| room.id));
        let rooms: HashMap<Uuid, _> = rooms.into_iter().map(|room| (room.id, room)).collect();
        let listings = self.store.room_listings(&ids).await?;
        let seated = Vec::from_iter(listings.iter().flat_map(|room| room.players).flatten());
        let players = self.store.players(seated).await?;
        let calendar = self.store.calendar();
        let games = listings.iter().map(|listing| ClassGame {
            room: listing.summary(listing.players.map(|id| players.get(&id?).cloned()), &calendar),
            tournament: rooms[&listing.id].tournament,
            friendly: rooms[&listing.id].is_friendly,
        });
        Ok(ClassGames { games: games.collect() })
    }

    /// Those under way too.
    pub(crate) async fn abort_friendly_games(&self, id: Uuid, caller: Uuid) -> Result<(), Problem> {
        self.taught(id, caller).await?;
        let abort = |room| self.rooms.end(room, Outcome::no_winner(Reason::Aborted));
        let rooms = self.store.friendly_games_of(id).await?;
        stream::iter(rooms).map(Ok).try_for_each_concurrent(ENDED_AT_ONCE, abort).await
    }

    async fn keep_aborting_unplayed(self: Arc<Self>) {
        loop {
            // Whatever fails is still due next time.
            self.abort_unplayed().await.ok();
            tokio::time::sleep(SWEEP_EVERY).await;
        }
    }

    async fn abort_unplayed(&self) -> Result<(), Problem> {
        let due = self.store.friendly_games_due(self.store.now(), ROOMS_PER_QUERY).await?;
        // The room itself refuses once both seats have moved, so no move can race this.
        let abort = |room| async move {
            let outcome = self.rooms.act(room, Seat::First, &Command::Abort).await;
            (!outcome.is_err_and(|problem| problem.code == Code::Unavailable)).then_some(room)
        };
        let outcomes: Vec<Option<Uuid>> = stream::iter(due).map(abort).buffer_unordered(ENDED_AT_ONCE).collect().await;
        let settled = Vec::from_iter(outcomes.into_iter().flatten());
        if !settled.is_empty() {
            self.store.clear_friendly_deadlines(settled).await?;
        }
        Ok(())
    }
}
