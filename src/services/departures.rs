//! A player's leaving, which reaches across features: a deletion, or a guest's merge into an account.
//!
//! One commit signs the player out, bars them from new games, and stores the departure. The rest is done in small steps
//! that are safe to repeat, so if the request or its node dies, any node carries on. The matches that pass to no heir
//! stay, as those of "Anonymous".

use std::{sync::Arc, time::Duration};

use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::time::{Instant, sleep};
use uuid::Uuid;

use super::{
    classes::Classes,
    players::{Identity, Players},
    rooms::Rooms,
    tournaments::Tournaments,
};
use crate::{
    domain::staff::Actor,
    store::{Departure, RoomList, Store, TournamentList},
    support::{
        background::BackgroundTasks,
        keyed_lock::KeyedLock,
        time::{Millis, SECOND},
    },
    wire::{Merged, Problem, TournamentStatus},
};

const PAGE: u32 = 50;
/// Too few to make the journal wait for a larger batch, which would delay moves.
const ROOMS_AT_ONCE: usize = 4;
/// Between commits of rows, which leaves the database to moves.
const PAUSE: Duration = Duration::from_millis(5);
const STALLED_AFTER: Millis = 5 * SECOND;
/// How long a request waits for a class's pupils to be erased.
const CLASS_WAIT: Duration = Duration::from_secs(8);
const SWEEP_EVERY: Duration = Duration::from_secs(1);

pub(crate) struct Departures {
    store: Store,
    players: Arc<Players>,
    tournaments: Arc<Tournaments>,
    classes: Arc<Classes>,
    rooms: Rooms,
    /// A repeated request waits for the first.
    under_way: KeyedLock<Uuid>,
}

impl Departures {
    pub(crate) fn new(
        store: Store,
        players: Arc<Players>,
        tournaments: Arc<Tournaments>,
        classes: Arc<Classes>,
        rooms: Rooms,
    ) -> Departures {
        Departures { store, players, tournaments, classes, rooms, under_way: KeyedLock::default() }
    }

    pub(crate) fn spawn_tasks(self: &Arc<Self>, tasks: &mut BackgroundTasks) {
        tasks.spawn("departures", self.clone().keep_finishing_stalled());
    }

    /// An account's bots go with it.
    pub(crate) async fn delete_self(&self, caller: &Identity, password: Option<&str>) -> Result<(), Problem> {
        self.players.check_may_delete_self(caller, password).await?;
        self.delete(caller.player.id).await
    }

    pub(crate) async fn delete_bot(&self, owner: Uuid, bot: Uuid) -> Result<(), Problem> {
        self.players.check_owns(owner, bot).await?;
        self.delete(bot).await
    }

    pub(crate) async fn delete_player(&self, actor: Actor, player: Uuid) -> Result<(), Problem> {
        self.players.begin_deletion_by(actor, player).await?;
        self.finish(player).await.map(drop)
    }

    pub(crate) async fn delete_class(&self, id: Uuid, caller: Uuid) -> Result<(), Problem> {
        self.finish_pupils(self.classes.begin_deletion(id, caller).await?).await
    }

    pub(crate) async fn erase_pupil(&self, class: Uuid, caller: Uuid, pupil: Uuid) -> Result<(), Problem> {
        self.finish_pupils(self.classes.begin_pupil_erasure(class, caller, pupil).await?).await
    }

    /// A large class takes longer than a client waits. Its names are gone already, so the rest is left to stall, and
    /// be taken up.
    async fn finish_pupils(&self, pupils: Vec<Uuid>) -> Result<(), Problem> {
        let deadline = Instant::now() + CLASS_WAIT;
        for pupil in pupils {
            if Instant::now() > deadline {
                break;
            }
            self.finish(pupil).await?;
        }
        Ok(())
    }

    pub(crate) async fn delete(&self, player: Uuid) -> Result<(), Problem> {
        self.players.begin_deletion(player).await?;
        self.finish(player).await.map(drop)
    }

    /// False if the guest has done something since `before`.
    pub(crate) async fn delete_idle_guest(&self, guest: Uuid, before: Millis) -> Result<bool, Problem> {
        let mut tx = self.store.begin().await?;
        if !tx.begin_expiry(guest, before, self.store.now()).await? {
            return Ok(false);
        }
        tx.commit().await?;
        self.finish(guest).await.map(|_| true)
    }

    /// Sending it again gives the same answer.
    pub(crate) async fn merge_guest(&self, caller: &Identity, guest_token: &str) -> Result<Merged, Problem> {
        let guest = self.players.begin_merge(caller, guest_token).await?;
        Ok(Merged { games: self.finish(guest).await? })
    }

    async fn keep_finishing_stalled(self: Arc<Self>) {
        loop {
            sleep(SWEEP_EVERY).await;
            // Whatever fails is still stalled next time.
            for stalled in self.store.stalled_departures(self.store.now() - STALLED_AFTER).await.unwrap_or_default() {
                if self.store.renew_departure(stalled.player).await.is_ok() {
                    self.finish(stalled.player).await.ok();
                }
            }
        }
    }

    /// Gives the number of games that have passed to an heir.
    async fn finish(&self, player: Uuid) -> Result<u32, Problem> {
        let _alone = self.under_way.lock(vec![player]).await;
        if let Some(departure) = self.store.departure(player).await?.filter(|found| !found.is_finished) {
            self.take_every_step(departure).await?;
        }
        Ok(self.store.departure(player).await?.map_or(0, |finished| finished.games))
    }

    /// Tournaments go before games, whose seats follow the entries. Games end before the player is erased, so that an
    /// opponent's win is still rated.
    async fn take_every_step(&self, departure: Departure) -> Result<(), Problem> {
        let Departure { player, heir, .. } = departure;
        for bot in self.store.bots_of(player).await? {
            Box::pin(self.delete(bot.player.id)).await?;
        }
        while let Some(class) = self.store.next_class_of(player, Uuid::nil()).await? {
            Box::pin(self.finish_pupils(self.classes.go_on_without(class, player, heir).await?)).await?;
        }
        self.leave_tournaments(departure).await?;
        self.leave_unfinished_rooms(departure).await?;
        if let Some(heir) = heir {
            self.transfer_reservations(departure).await?;
            self.transfer_matches(departure).await?;
            while self.store.transfer_some_rows(player, heir).await? {
                sleep(PAUSE).await;
            }
            while self.store.transfer_some_practice(player, heir).await? {
                sleep(PAUSE).await;
            }
        }
        self.store.delete_puzzle_attempts(player).await?;
        self.store.delete_comments_by(player).await?;
        self.players.erase(departure).await
    }

    async fn leave_tournaments(&self, Departure { player, heir, .. }: Departure) -> Result<(), Problem> {
        let mut before = None;
        loop {
            let page = self.store.tournaments(TournamentList::Of(player), before, PAGE).await?;
            let Some(last) = page.last() else { return Ok(()) };
            before = Some(last.id);
            for summary in page.iter().filter(|summary| heir.is_some() || summary.status != TournamentStatus::Finished)
            {
                // A class's first departure withdraws all its pupils, and the rest need not read the tournament.
                let has_more_to_settle = heir.is_some() || summary.organiser.id == player;
                if has_more_to_settle || !self.store.has_withdrawn(summary.id, player).await? {
                    self.tournaments.settle_absences(summary.id).await?;
                }
            }
            self.store.renew_departure(player).await?;
        }
    }

    async fn leave_unfinished_rooms(&self, departure: Departure) -> Result<(), Problem> {
        let mut before = None;
        loop {
            let page = self.store.unfinished_rooms(RoomList::Of(departure.player), before, PAGE).await?;
            let Some(&last) = page.last() else { return Ok(()) };
            before = Some(last);
            self.leave_rooms(departure, page).await?;
        }
    }

    /// With no heir, their challenges were cancelled, and the fixtures go with those.
    async fn transfer_reservations(&self, departure: Departure) -> Result<(), Problem> {
        let mut before = None;
        loop {
            let page = self.store.fixtures_awaiting(departure.player, before, PAGE).await?;
            let Some(&last) = page.last() else { return Ok(()) };
            before = Some(last);
            self.leave_rooms(departure, page).await?;
        }
    }

    async fn transfer_matches(&self, departure: Departure) -> Result<(), Problem> {
        let mut after = (Millis::MIN, Uuid::nil());
        loop {
            let page = self.store.matches_played(departure.player, after).await?;
            let Some(&last) = page.last() else { return Ok(()) };
            after = last;
            self.leave_rooms(departure, page.into_iter().map(|(_, id)| id).collect()).await?;
        }
    }

    async fn leave_rooms(&self, Departure { player, heir, .. }: Departure, ids: Vec<Uuid>) -> Result<(), Problem> {
        let leave = |id| self.rooms.vacate_seat(id, player, heir);
        stream::iter(ids).map(Ok).try_for_each_concurrent(ROOMS_AT_ONCE, leave).await?;
        Ok(self.store.renew_departure(player).await?)
    }
}
