//! Runs tournaments. Every change, by a caller or by the [`sweeper`], on whichever node, goes one way: read the
//! tournament, change it in memory, and commit it with its new rooms only if nobody has changed it meanwhile.

mod entrants;
mod followers;
mod sweeper;

use std::sync::Arc;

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
    services::rooms::Rooms,
    store::{IdempotencyClaim, PlayerKind, Store, TournamentList, Tx, database_is_down},
    support::{
        id::new_sortable_id,
        paging::{cut_page, page_size, read_cursor, write_cursor},
        time::Millis,
    },
    wire::{Code, EntrantKind, NewTournament, Player, Problem, Tournament, TournamentPage, TournamentSummary},
};

/// How often a change is tried while other nodes keep getting in first.
const ATTEMPTS: usize = 20;
const TURNS: usize = 64;
const ENDED_AT_ONCE: usize = 32;

#[derive(Clone)]
pub(crate) struct Tournaments(Arc<Shared>);

struct Shared {
    store: Store,
    rooms: Rooms,
    /// A node's changes to one tournament take turns, which spares them all but the other nodes' conflicts.
    turns: [Mutex<()>; TURNS],
    followers: Followers,
    game_ended: Arc<Notify>,
}

impl Tournaments {
    pub(crate) fn new(store: Store, rooms: Rooms) -> Tournaments {
        let (turns, (followers, game_ended)) = (std::array::from_fn(|_| Mutex::new(())), Default::default());
        Tournaments(Arc::new(Shared { store, rooms, turns, followers, game_ended }))
    }

    pub(crate) async fn create(
        &self,
        organiser: Player,
        asked: NewTournament,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<TournamentSummary, Problem> {
        let now = self.0.store.now();
        let tournament = TournamentState::new(new_sortable_id(now), organiser, TournamentSettings::new(asked)?, now);
        let mut tx = self.0.store.begin().await?;
        if let Some(earlier) = self.answer_once(&mut tx, claim, &tournament.summary()).await? {
            return Ok(earlier);
        }
        tx.add_tournament(&tournament).await?;
        tx.commit().await?;
        Ok(tournament.summary())
    }

    pub(crate) async fn view(&self, id: Uuid) -> Result<Tournament, Problem> {
        Ok(self.load(id).await?.view(self.0.store.now()))
    }

    pub(crate) async fn list(
        &self,
        list: TournamentList,
        limit: Option<u32>,
        cursor: Option<&str>,
    ) -> Result<TournamentPage, Problem> {
        let (size, before) = (page_size(limit)?, cursor.map(read_cursor).transpose()?);
        let mut tournaments = self.0.store.tournaments(list, before.map(|(_, id)| id), size + 1).await?;
        Ok(TournamentPage { next: cut_page(&mut tournaments, size, |last| write_cursor((0, last.id))), tournaments })
    }

    /// Carries out a command that only the organiser may give.
    pub(crate) async fn command(
        &self,
        id: Uuid,
        caller: Uuid,
        command: impl Fn(&mut TournamentState) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        self.change(id, None, |tournament| tournament.require_organiser(caller).and_then(|()| command(tournament)))
            .await
    }

    /// Ends it early. A game that has just ended counts, though the sweeper has not yet taken it in.
    pub(crate) async fn finish(&self, id: Uuid, caller: Uuid) -> Result<(), Problem> {
        let tournament = self.load(id).await?;
        tournament.require_organiser(caller)?;
        let results = self.results_of(&Vec::from_iter(tournament.live_rooms())).await?;
        self.change(id, None, |tournament| {
            tournament.record(&results);
            tournament.stop();
            Ok(())
        })
        .await
    }

    async fn load(&self, id: Uuid) -> Result<TournamentState, Problem> {
        self.0.store.tournament(id).await?.ok_or_else(|| no_such_tournament(id))
    }

    async fn change<T: Serialize + DeserializeOwned>(
        &self,
        id: Uuid,
        claim: Option<&IdempotencyClaim>,
        decide: impl Fn(&mut TournamentState) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let Shared { store, rooms, turns, followers, .. } = &*self.0;
        let _turn = turns[id.as_u128() as usize % TURNS].lock().await;
        for _ in 0..ATTEMPTS {
            let before = self.load(id).await?;
            let (mut after, now) = (before.clone(), store.now());
            let answer = decide(&mut after)?;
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
                if let Some(earlier) = self.answer_once(&mut tx, claim, &answer).await? {
                    return Ok(earlier);
                }
                tx.add_players_if_new(new_players(&before, &after), now).await?;
                rooms.open_in(&mut tx, &opened).await?;
                tx.commit().await?;
                opened.iter().for_each(|room| rooms.announce(room));
                followers.tell(id, after.version);
            }
            // The sweeper comes back for any that fail.
            let end = |(room, ruling)| async move { drop(rooms.end(room, ruling).await) };
            stream::iter(Vec::from_iter(after.overruled_rooms())).for_each_concurrent(ENDED_AT_ONCE, end).await;
            return Ok(answer);
        }
        Err(database_is_down())
    }

    async fn answer_once<T>(
        &self,
        tx: &mut Tx,
        claim: Option<&IdempotencyClaim>,
        answer: &T,
    ) -> Result<Option<T>, Problem>
    where
        T: Serialize + DeserializeOwned,
    {
        let Some(claim) = claim else { return Ok(None) };
        tx.answer_once(claim, answer, self.0.store.now()).await
    }
}

fn no_such_tournament(id: Uuid) -> Problem {
    Code::NotFound.because(format!("there is no tournament {id}"))
}

fn new_rooms(before: &TournamentState, after: &TournamentState, now: Millis) -> Result<Vec<Room>, Problem> {
    let (known, settings) = (before.live_rooms(), &after.settings);
    let open = |(id, seats): (Uuid, [usize; 2])| {
        let players = seats.map(|index| after.entrants[index].player.id);
        let room_settings = RoomSettings {
            clock: settings.clock,
            public: settings.public,
            tournament: Some(after.id),
            // Built-in bots always come, though in a large field they may have to queue.
            show_up_s: players.iter().any(|&player| bot_level(player).is_none()).then_some(settings.show_up_s),
            ..RoomSettings::new(settings.setup.clone(), players.map(Some))
        };
        Room::open(id, room_settings, now).map_err(|error| Code::BadRequest.because(error))
    };
    after.live_games().map(|(id, seats, _)| (id, seats)).filter(|(id, _)| !known.contains(id)).map(open).collect()
}

/// The entrants who may come into being with their entry: pupils, and copies of a built-in bot.
fn new_players<'a>(before: &TournamentState, after: &'a TournamentState) -> Vec<(&'a Player, PlayerKind)> {
    let added = after.entrants.iter().skip(before.entrants.len());
    let new = added.filter_map(|entrant| match entrant.kind {
        EntrantKind::Pupil => Some((&entrant.player, PlayerKind::Pupil)),
        _ => bot_level(entrant.player.id).map(|_| (&entrant.player, PlayerKind::Builtin)),
    });
    new.collect()
}
