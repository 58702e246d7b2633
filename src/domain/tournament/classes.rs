//! Classes in a tournament: entering one, and who may enter themselves once one has.

use uuid::Uuid;

use super::TournamentState;
use crate::{
    domain::class::{ClassState, PupilListing},
    wire::{Code, EnteredClass, EntrantKind, Problem},
};

impl TournamentState {
    /// Enters the pupils who are not yet entrants, and takes the attendance if there is one.
    pub fn enter_class(
        &mut self,
        class: &ClassState,
        absent: Option<&[Uuid]>,
        mut draw_lot: impl FnMut() -> i64,
    ) -> Result<(), Problem> {
        self.require_unfinished()?;
        self.check_series_takes(EntrantKind::Pupil)?;
        class.require_unarchived()?;
        absent.into_iter().flatten().try_for_each(|&pupil| class.pupil(pupil).map(drop))?;
        let settings = &class.settings;
        if !self.has_class(settings.id) {
            let name = settings.name.clone();
            self.classes.push(EnteredClass { id: settings.id, name, open_play: settings.open_play });
        }
        for pupil in class.active() {
            if self.entrant(pupil.id).is_none() {
                self.enter(pupil.player(), EntrantKind::Pupil, draw_lot())?;
            }
            let index = self.entrant(pupil.id).expect("they have entered");
            let entrant = &mut self.entrants[index];
            // They may have entered themselves.
            entrant.kind = EntrantKind::Pupil;
            match (entrant.withdrawn, absent.map(|absent| absent.contains(&pupil.id))) {
                (false, Some(true)) => self.withdraw(pupil.id)?,
                (true, Some(false)) => self.enter(pupil.player(), EntrantKind::Pupil, draw_lot())?,
                _ => {}
            }
        }
        Ok(())
    }

    fn has_class(&self, id: Uuid) -> bool {
        self.classes.iter().any(|class| class.id == id)
    }

    /// Whether this pupil is in one of the classes that have been entered.
    pub fn is_for(&self, pupil: &PupilListing) -> bool {
        !pupil.is_removed && self.has_class(pupil.class.id)
    }

    /// Whether this player may enter themself, or come back.
    pub fn require_open_to(&self, player: Uuid, is_of_its_classes: bool) -> Result<(), Problem> {
        if self.require_organiser(player).is_ok() {
            return Ok(());
        }
        if self.settings.closed && !self.is_paused(player) {
            return Err(Code::Forbidden
                .because("only the organiser enters players in this tournament")
                .with_cause("organiser_only"));
        }
        let takes_outsiders = self.classes.iter().all(|class| class.open_play && self.settings.public);
        if takes_outsiders || is_of_its_classes || self.entrant(player).is_some() {
            return Ok(());
        }
        Err(Code::Forbidden
            .because("this tournament is for a class: its pupils sign in with their cards")
            .with_cause("tournament_for_class"))
    }

    /// A pupil who was entered with a class, and has since been removed or moved, can't come back.
    pub fn require_still_in_class(&self, player: Uuid, listing: &PupilListing) -> Result<(), Problem> {
        let was_entered = self.entrant(player).is_some_and(|index| self.entrants[index].kind == EntrantKind::Pupil);
        if was_entered && !self.is_for(listing) {
            return Err(Code::Forbidden
                .because("this pupil is no longer in a class that has entered")
                .with_cause("not_in_class"));
        }
        Ok(())
    }
}
