//! Who teaches a class. It always has a teacher: the last can't be removed, and if they are deleted, so is the class.

use uuid::Uuid;

use super::Classes;
use crate::{
    domain::class::taught_by,
    store::{Counted, Seating, Tx},
    wire::{Class, Code, Problem},
};

const MOST_TEACHERS: usize = 20;
pub(super) const MOST_CLASSES: u32 = 200;
/// Lower, so that strangers who add a teacher to their classes can't keep that teacher from making any.
const MOST_CLASSES_WHEN_ADDED: u32 = 100;

/// It is exact while the teacher is locked.
pub(super) async fn check_class_count(tx: &mut Tx, teacher: Uuid, most: u32) -> Result<(), Problem> {
    if tx.count(Counted::Classes, teacher).await? >= most {
        return Err(Code::Forbidden
            .because(format!("the teacher has {most} classes, and must delete or leave one first"))
            .with_cause("too_many_classes")
            .with_value("most", most));
    }
    Ok(())
}

impl Classes {
    /// Adding them again changes nothing.
    pub(crate) async fn add_teacher(&self, id: Uuid, caller: Uuid, name: &str) -> Result<Class, Problem> {
        self.taught(id, caller).await?;
        // A block reads the same as a wrong name.
        let unknown = || {
            Code::NotFound
                .because(format!("there is no account named {name:?} that can be added"))
                .with_cause("teacher_unknown")
        };
        let teacher = self.players.person_named(name).await?.ok_or_else(unknown)?;
        let (_locked, mut tx) = self.limits.player_locks.begin(&self.store, &[teacher]).await?;
        let class = taught_by(tx.lock_class(id).await?, caller)?;
        if class.teacher(teacher).is_none() {
            if tx.is_barred(Seating::of([Some(caller), Some(teacher)])).await? {
                return Err(unknown());
            }
            if class.teachers.len() >= MOST_TEACHERS {
                return Err(Code::Forbidden
                    .because(format!("a class has at most {MOST_TEACHERS} teachers"))
                    .with_cause("too_many_teachers")
                    .with_value("most", MOST_TEACHERS));
            }
            check_class_count(&mut tx, teacher, MOST_CLASSES_WHEN_ADDED).await?;
            tx.touch_tournaments_of(Some(id), &[]).await?;
            tx.add_teacher(id, teacher).await?;
        }
        tx.commit().await?;
        self.view(id, caller).await
    }

    pub(crate) async fn remove_teacher(&self, id: Uuid, caller: Uuid, teacher: Uuid) -> Result<(), Problem> {
        let (mut tx, class) = self.begin_change(id, caller).await?;
        let others = class.teachers.iter().filter(|other| other.player.id != teacher && !other.is_barred);
        let Some(heir) = others.map(|other| other.player.id).max_by_key(|&other| other == caller) else {
            return Err(Code::Forbidden
                .because("a class needs a teacher: add another first, or delete the class")
                .with_cause("last_teacher"));
        };
        tx.touch_tournaments_of(Some(id), &[]).await?;
        tx.remove_teacher(id, teacher).await?;
        tx.hand_over_tournaments(id, teacher, heir).await?;
        tx.apply_class_rules(id, self.store.now()).await?;
        self.commit_change(tx, &[]).await
    }

    /// A step of a teacher's departure: their place passes to their heir, if they have one. With no teacher left, nobody
    /// could ever delete the class, so it goes now. Gives the pupils whose departures have then begun.
    pub(crate) async fn go_on_without(
        &self,
        id: Uuid,
        teacher: Uuid,
        heir: Option<Uuid>,
    ) -> Result<Vec<Uuid>, Problem> {
        let (_locked, mut tx) = self.limits.player_locks.begin(&self.store, heir.as_slice()).await?;
        let heir = match heir {
            Some(heir) if !tx.has_departure(heir).await? => Some(heir),
            _ => None,
        };
        let class = tx.lock_class(id).await?.filter(|class| class.teacher(teacher).is_some());
        if let Some(class) = &class {
            if heir.is_none() && class.teachers.len() == 1 {
                return self.delete(tx, class).await;
            }
            tx.touch_tournaments_of(Some(id), &[]).await?;
            if let Some(heir) = heir {
                tx.add_teacher(id, heir).await?;
            }
        }
        tx.remove_teacher(id, teacher).await?;
        tx.commit().await?;
        Ok(Vec::new())
    }
}
