//! Classes, which belong to their teachers. Every change locks the class's row, and checks under that lock that the
//! caller teaches it. Entering one in a tournament is the tournaments' job, and erasing its pupils the departures'.

mod activity;
mod cards;
mod friendly_games;
mod pupils;
mod teachers;

use std::sync::Arc;

use uuid::Uuid;

use crate::{
    domain::class::{ClassState, required_name, taught_by},
    services::{limits::Limits, players::Players, rooms::Rooms, tournaments::Tournaments},
    store::{Store, TournamentList, Tx},
    wire::{Class, ClassChange, MyClasses, Problem},
};

const TOURNAMENTS_SHOWN: u32 = 100;

pub(crate) struct Classes {
    store: Store,
    rooms: Rooms,
    players: Arc<Players>,
    tournaments: Arc<Tournaments>,
    limits: Arc<Limits>,
}

impl Classes {
    pub(crate) fn new(
        store: Store,
        rooms: Rooms,
        players: Arc<Players>,
        tournaments: Arc<Tournaments>,
        limits: Arc<Limits>,
    ) -> Classes {
        Classes { store, rooms, players, tournaments, limits }
    }

    /// Refuses a caller who doesn't teach it.
    pub(crate) async fn taught(&self, id: Uuid, caller: Uuid) -> Result<ClassState, Problem> {
        taught_by(self.store.class(id).await?, caller)
    }

    async fn begin_change(&self, id: Uuid, caller: Uuid) -> Result<(Tx, ClassState), Problem> {
        let mut tx = self.store.begin().await?;
        let class = taught_by(tx.lock_class(id).await?, caller)?;
        Ok((tx, class))
    }

    /// Commits a change to players, and has these ones' tokens checked again.
    async fn commit_change(&self, tx: Tx, players: &[Uuid]) -> Result<(), Problem> {
        tx.commit().await?;
        self.players.forget(|player| players.contains(&player));
        self.players.changes.poll_now();
        Ok(())
    }

    pub(crate) async fn list_of(&self, teacher: Uuid) -> Result<MyClasses, Problem> {
        Ok(MyClasses { classes: self.store.classes_of(teacher).await? })
    }

    pub(crate) async fn view(&self, id: Uuid, caller: Uuid) -> Result<Class, Problem> {
        let class = self.taught(id, caller).await?;
        Ok(class.view(self.store.tournaments(TournamentList::OfClass(id), None, TOURNAMENTS_SHOWN).await?))
    }

    pub(crate) async fn change(&self, id: Uuid, caller: Uuid, change: &ClassChange) -> Result<Class, Problem> {
        let (mut tx, ClassState { mut settings, .. }) = self.begin_change(id, caller).await?;
        if let Some(name) = &change.name {
            settings.name = required_name(name)?.to_owned();
        }
        settings.archived = change.archived.unwrap_or(settings.archived);
        settings.chat = change.chat.unwrap_or(settings.chat);
        settings.open_play = change.open_play.unwrap_or(settings.open_play);
        tx.touch_tournaments_of(Some(id), &[]).await?;
        tx.save_class(&settings, self.store.now()).await?;
        tx.apply_class_rules(id, self.store.now()).await?;
        self.commit_change(tx, &[]).await?;
        self.view(id, caller).await
    }

    /// Gives the pupils whose departures have begun.
    pub(crate) async fn begin_deletion(&self, id: Uuid, caller: Uuid) -> Result<Vec<Uuid>, Problem> {
        let (tx, class) = self.begin_change(id, caller).await?;
        self.delete(tx, &class).await
    }

    async fn delete(&self, mut tx: Tx, class: &ClassState) -> Result<Vec<Uuid>, Problem> {
        let listed = Vec::from_iter(class.pupils.iter().map(|pupil| pupil.id));
        tx.touch_tournaments_of(Some(class.settings.id), &listed).await?;
        let leaving = tx.begin_pupil_erasures(&listed, self.store.now()).await?;
        tx.delete_class(class.settings.id).await?;
        self.commit_change(tx, &leaving).await?;
        Ok(leaving)
    }
}
