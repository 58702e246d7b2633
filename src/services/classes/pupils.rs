//! The teacher's list: making a class, and adding, renaming, moving and removing its pupils.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{
    Classes,
    cards::CLASS_CARD_LIFE,
    teachers::{MOST_CLASSES, check_class_count},
};
use crate::{
    domain::class::{ClassState, pupil_names, required_name, taught_by},
    services::{
        idempotency::replay_or,
        players::{Identity, check_name_lock},
        rooms::cannot_play,
        storage_budget::ROW_BYTES,
    },
    store::{IdempotencyClaim, PlayerKind, Seating, Tx},
    support::id::new_sortable_id,
    wire::{Cards, ClassChat, ClassSettings, Code, Enrolment, NewClass, Player, Problem, PupilChange},
};

/// What is stored under an `Idempotency-Key`. It has no codes, and no names that would outlast the class.
#[derive(Serialize, Deserialize)]
struct Joined {
    class: Uuid,
    pupils: Vec<Uuid>,
}

impl Classes {
    pub(crate) async fn create(
        &self,
        caller: &Identity,
        asked: &NewClass,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<Enrolment, Problem> {
        let joined = replay_or(&self.store, claim, self.store_class(caller, asked, claim)).await?;
        self.enrolment(joined, caller.player.id).await
    }

    async fn store_class(
        &self,
        caller: &Identity,
        asked: &NewClass,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<Joined, Problem> {
        if !matches!(caller.kind, PlayerKind::Guest | PlayerKind::Account) {
            return Err(Code::Forbidden.because("a pupil or a program can't make a class").with_cause("cannot_teach"));
        }
        if asked.tournament.is_some() && !asked.names.is_empty() {
            return Err(Code::BadRequest.because("give either names or tournament, not both"));
        }
        let teacher = caller.player.id;
        self.limits.new_rooms.admit(&teacher)?;
        self.limits.storage.admit(teacher)?;
        let now = self.store.now();
        let id = new_sortable_id(now);
        let name =
            required_name(&asked.name).map_err(|why| Problem { detail: format!("the class's name: {why}"), ..why })?;
        let settings =
            ClassSettings { id, name: name.to_owned(), archived: false, chat: ClassChat::Phrases, open_play: false };

        let (_locked, mut tx) = self.limits.player_locks.begin(&self.store, &[teacher]).await?;
        // A copy of this request may have taken the tournament's pupils while this one waited.
        if let Some(earlier) = tx.earlier_answer(claim).await? {
            return Ok(earlier);
        }
        if tx.is_barred(Seating::alone(teacher)).await? {
            return Err(cannot_play());
        }
        check_class_count(&mut tx, teacher, MOST_CLASSES).await?;
        tx.save_class(&settings, now).await?;
        tx.add_teacher(id, teacher).await?;
        let class = ClassState { settings, teachers: Vec::new(), pupils: Vec::new() };
        let pupils = match asked.tournament {
            Some(tournament) => self.take_pupils_of(&mut tx, id, teacher, tournament).await?,
            None => self.make_pupils(&mut tx, &class, teacher, &asked.names).await?,
        };
        self.commit_joined(tx, teacher, Joined { class: id, pupils }, claim).await
    }

    async fn take_pupils_of(
        &self,
        tx: &mut Tx,
        class: Uuid,
        teacher: Uuid,
        tournament: Uuid,
    ) -> Result<Vec<Uuid>, Problem> {
        // Not a co-organiser, who would take the pupils from the one who listed them.
        match tx.touch_tournament(tournament).await? {
            None => return Err(Code::NotFound.because(format!("there is no tournament {tournament}"))),
            Some(organiser) if organiser != teacher => {
                return Err(Code::Forbidden
                    .because("only the tournament's organiser may make a class of its pupils")
                    .with_cause("organiser_only"));
            }
            Some(_) => {}
        }
        let pupils = tx.lock_classless_pupils(tournament).await?;
        if pupils.is_empty() {
            return Err(Code::BadRequest
                .because("this tournament has no pupils who are not in a class already")
                .with_cause("no_classless_pupils"));
        }
        let ids = Vec::from_iter(pupils.iter().map(|pupil| pupil.id));
        let now = self.store.now();
        tx.list_pupils(class, &pupils).await?;
        tx.move_kept_names_to_class(&ids).await?;
        tx.move_cards_to_class(&ids, now, now + CLASS_CARD_LIFE).await?;
        tx.link_classes(tournament, [class]).await?;
        tx.apply_class_rules(class, now).await?;
        Ok(ids)
    }

    /// Adds all of them or none.
    pub(crate) async fn add_pupils(
        &self,
        id: Uuid,
        caller: Uuid,
        names: &[String],
        claim: Option<&IdempotencyClaim>,
    ) -> Result<Enrolment, Problem> {
        let add = async {
            self.limits.storage.admit(caller)?;
            let (mut tx, class) = self.begin_change(id, caller).await?;
            // A copy of this request may have filled the class while this one waited.
            if let Some(earlier) = tx.earlier_answer(claim).await? {
                return Ok(earlier);
            }
            let pupils = self.make_pupils(&mut tx, &class, caller, names).await?;
            self.commit_joined(tx, caller, Joined { class: id, pupils }, claim).await
        };
        self.enrolment(replay_or(&self.store, claim, add).await?, caller).await
    }

    async fn make_pupils(
        &self,
        tx: &mut Tx,
        class: &ClassState,
        teacher: Uuid,
        names: &[String],
    ) -> Result<Vec<Uuid>, Problem> {
        class.require_room_for(names.len())?;
        let names = pupil_names(names)?;
        names.iter().try_for_each(|_| self.limits.entrants.admit(&teacher))?;
        let pupils = Vec::from_iter(names.into_iter().map(|name| Player::guest(Uuid::new_v4(), name.to_owned())));
        let players = pupils.iter().map(|pupil| (pupil, PlayerKind::Pupil)).collect();
        tx.add_players_if_new(players, self.store.now()).await?;
        tx.list_pupils(class.settings.id, &pupils).await?;
        Ok(pupils.iter().map(|pupil| pupil.id).collect())
    }

    async fn commit_joined(
        &self,
        mut tx: Tx,
        teacher: Uuid,
        joined: Joined,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<Joined, Problem> {
        if let Some(earlier) = tx.save_answer(claim, &joined, self.store.now()).await? {
            return Ok(earlier);
        }
        tx.commit().await?;
        self.limits.storage.charge(teacher, 2 * ROW_BYTES * (1 + joined.pupils.len() as u64));
        Ok(joined)
    }

    /// A repeated request gets new codes too, so only if the caller still teaches the class, and for those still in it.
    async fn enrolment(&self, Joined { class: id, pupils }: Joined, caller: Uuid) -> Result<Enrolment, Problem> {
        let (mut tx, class) = self.begin_change(id, caller).await?;
        let pupils = pupils.into_iter().filter_map(|pupil| class.active_pupil(pupil).ok()).map(|pupil| pupil.player());
        let Cards { cards, expires_at } = self.add_cards(&mut tx, caller, pupils.collect()).await?;
        tx.commit().await?;
        Ok(Enrolment { id, pupils: cards, expires_at })
    }

    /// Renames a pupil, moves them, or takes back one who was removed. Moving them again changes nothing.
    pub(crate) async fn change_pupil(
        &self,
        id: Uuid,
        caller: Uuid,
        player: Uuid,
        change: &PupilChange,
    ) -> Result<(), Problem> {
        let mut tx = self.store.begin().await?;
        let target = change.class.unwrap_or(id);
        // Two moves in opposite directions must lock in one order.
        tx.lock_class(id.min(target)).await?;
        let class = taught_by(tx.lock_class(id).await?, caller)?;
        let target = taught_by(tx.lock_class(target).await?, caller)?;
        let listed = target.pupil(player).or_else(|_| class.pupil(player))?;
        let is_newcomer = target.pupil(player).is_err();
        let is_moved = change.class.is_some() && (is_newcomer || listed.is_removed);
        let name = change.name.as_deref().map(required_name).transpose()?;

        let now = self.store.now();
        tx.touch_tournaments_of(None, &[player]).await?;
        let kind = tx.touch_player(player, now).await?;
        if let Some(name) = name {
            tx.set_listed_name(player, name).await?;
            // An account's name is its own.
            if kind == Some(PlayerKind::Pupil) {
                check_name_lock(&mut tx, player, name).await?;
                tx.set_player(player, name, PlayerKind::Pupil, now).await?;
            }
        }
        if is_moved {
            target.require_room_for(is_newcomer.into())?;
            tx.move_pupil(player, target.settings.id).await?;
            tx.apply_class_rules(target.settings.id, now).await?;
        }
        self.commit_change(tx, &[player]).await?;
        if is_moved { self.withdraw_where_absent(player).await } else { Ok(()) }
    }

    /// Ends their cards, signs them out, and withdraws them from the class's tournaments. Their results stay.
    pub(crate) async fn remove_pupil(&self, id: Uuid, caller: Uuid, player: Uuid) -> Result<(), Problem> {
        let (mut tx, class) = self.begin_change(id, caller).await?;
        class.pupil(player)?;
        tx.touch_tournaments_of(None, &[player]).await?;
        tx.remove_pupil(player, self.store.now()).await?;
        tx.apply_class_rules(id, self.store.now()).await?;
        self.commit_change(tx, &[player]).await?;
        self.withdraw_where_absent(player).await
    }

    /// The feed of changes does the same, but only after the answer has gone.
    async fn withdraw_where_absent(&self, pupil: Uuid) -> Result<(), Problem> {
        for tournament in self.store.unfinished_tournaments_of(&[pupil]).await? {
            self.tournaments.settle_absences(tournament).await.ok();
        }
        Ok(())
    }

    /// Gives the pupil if their departure has begun. One who has made an account only leaves the list.
    pub(crate) async fn begin_pupil_erasure(&self, id: Uuid, caller: Uuid, player: Uuid) -> Result<Vec<Uuid>, Problem> {
        let (mut tx, class) = self.begin_change(id, caller).await?;
        class.pupil(player)?;
        tx.touch_tournaments_of(None, &[player]).await?;
        let leaving = tx.begin_pupil_erasures(&[player], self.store.now()).await?;
        self.commit_change(tx, &leaving).await?;
        Ok(leaving)
    }
}
