//! A class: its teachers, its list of pupils, and who may be paired with whom.

use std::collections::HashSet;

use uuid::Uuid;

use super::names::{checked_name, numbered_namesakes};
use crate::wire::{Class, ClassPupil, ClassSettings, Code, Player, Problem, PupilStatus, TournamentSummary};

/// Removed pupils count until they are erased.
pub(crate) const MOST_PUPILS: usize = 1000;

pub(crate) struct ClassState {
    pub settings: ClassSettings,
    pub teachers: Vec<Teacher>,
    /// In the order of the list, removed ones too.
    pub pupils: Vec<ListedPupil>,
}

pub(crate) struct Teacher {
    pub player: Player,
    /// Banned, or leaving.
    pub is_barred: bool,
}

pub(crate) struct ListedPupil {
    pub id: Uuid,
    /// The teacher's name for them.
    pub name: String,
    pub status: PupilStatus,
    pub signed_in: bool,
    pub is_removed: bool,
}

/// The class that lists a player, who may since have been removed, or have made an account.
pub(crate) struct PupilListing {
    pub class: ClassSettings,
    pub name: String,
    pub is_removed: bool,
}

impl ListedPupil {
    pub fn player(&self) -> Player {
        Player::guest(self.id, self.name.clone())
    }

    /// Whether they get cards, entries and games.
    pub fn is_active(&self) -> bool {
        self.status == PupilStatus::Pupil && !self.is_removed
    }
}

/// The class, if there is one and the caller teaches it.
pub(crate) fn taught_by(class: Option<ClassState>, caller: Uuid) -> Result<ClassState, Problem> {
    let class = class.ok_or_else(|| Code::NotFound.because("there is no such class").with_cause("no_such_class"))?;
    if class.teacher(caller).is_none() {
        return Err(teacher_only());
    }
    Ok(class)
}

pub(crate) fn teacher_only() -> Problem {
    Code::Forbidden.because("only the class's teachers may do this").with_cause("teacher_only")
}

pub(crate) fn required_name(typed: &str) -> Result<&str, Problem> {
    checked_name(typed)?.ok_or_else(|| Code::BadRequest.because("it is blank").with_cause("name_missing"))
}

/// The names as they are to be listed. A refusal says which is at fault.
pub(crate) fn pupil_names(typed: &[String]) -> Result<Vec<&str>, Problem> {
    let numbered = |number: usize, refusal: Problem| Problem { detail: format!("name {number}: {refusal}"), ..refusal };
    typed.iter().zip(1..).map(|(name, number)| required_name(name).map_err(|why| numbered(number, why))).collect()
}

impl ClassState {
    pub fn teacher(&self, id: Uuid) -> Option<&Teacher> {
        self.teachers.iter().find(|teacher| teacher.player.id == id)
    }

    /// Those who have not been removed.
    pub fn listed(&self) -> impl Iterator<Item = &ListedPupil> {
        self.pupils.iter().filter(|pupil| !pupil.is_removed)
    }

    /// The names to show for [`ClassState::listed`].
    pub fn labels(&self) -> Vec<String> {
        numbered_namesakes(self.listed().map(|pupil| pupil.name.as_str()))
    }

    pub fn active(&self) -> impl Iterator<Item = &ListedPupil> {
        self.pupils.iter().filter(|pupil| pupil.is_active())
    }

    /// Finds a removed one too.
    pub fn pupil(&self, id: Uuid) -> Result<&ListedPupil, Problem> {
        self.pupils.iter().find(|pupil| pupil.id == id).ok_or_else(|| not_in_class(id))
    }

    pub fn active_pupil(&self, id: Uuid) -> Result<&ListedPupil, Problem> {
        match self.pupil(id)? {
            pupil if pupil.is_active() => Ok(pupil),
            pupil if pupil.is_removed => Err(not_in_class(id)),
            ListedPupil { name, .. } => Err(Code::BadRequest
                .because(format!("{name} has made an account, or is deleted or banned"))
                .with_cause("pupil_inactive")
                .with_value("name", name)),
        }
    }

    pub fn require_unarchived(&self) -> Result<(), Problem> {
        if self.settings.archived {
            return Err(Code::Forbidden
                .because("the class is archived: restore it first")
                .with_cause("class_archived"));
        }
        Ok(())
    }

    pub fn require_room_for(&self, newcomers: usize) -> Result<(), Problem> {
        self.require_unarchived()?;
        if self.pupils.len() + newcomers > MOST_PUPILS {
            return Err(Code::RoomFull
                .because(format!("a class holds at most {MOST_PUPILS} pupils, removed ones included"))
                .with_cause("class_full")
                .with_value("most", MOST_PUPILS));
        }
        Ok(())
    }

    pub fn view(&self, tournaments: Vec<TournamentSummary>) -> Class {
        let line = |(pupil, label): (&ListedPupil, String)| ClassPupil {
            player: pupil.player(),
            name: pupil.name.clone(),
            label,
            signed_in: pupil.signed_in,
            status: pupil.status,
        };
        let removed = || self.pupils.iter().filter(|pupil| pupil.is_removed);
        let removed_labels = numbered_namesakes(removed().map(|pupil| pupil.name.as_str()));
        Class {
            settings: self.settings.clone(),
            teachers: self.teachers.iter().map(|teacher| teacher.player.clone()).collect(),
            pupils: self.listed().zip(self.labels()).map(line).collect(),
            removed: removed().zip(removed_labels).map(line).collect(),
            tournaments,
        }
    }
}

fn not_in_class(player: Uuid) -> Problem {
    Code::NotFound.because(format!("{player} is not a pupil of this class")).with_cause("not_in_class")
}

/// Each blocker, with whom they block.
pub(crate) struct BlockedPairs(pub HashSet<(Uuid, Uuid)>);

impl BlockedPairs {
    pub fn may_meet(&self, one: Uuid, other: Uuid) -> bool {
        !self.0.contains(&(one, other)) && !self.0.contains(&(other, one))
    }

    /// Pairs neighbours, as far as the blocks allow. Also gives those who are left over.
    pub fn pair_in_order(&self, players: &[Uuid]) -> (Vec<[Uuid; 2]>, Vec<Uuid>) {
        let mut pairs: Vec<[Uuid; 2]> = Vec::new();
        let mut waiting: Vec<Uuid> = Vec::new();
        for &player in players {
            if let Some(index) = waiting.iter().position(|&other| self.may_meet(other, player)) {
                pairs.push([waiting.remove(index), player]);
            } else if let Some(&other) = waiting.last()
                && let Some((index, [first, second])) = self.pair_to_split(&pairs, [other, player])
            {
                pairs[index] = [first, other];
                pairs.push([second, player]);
                waiting.pop();
            } else {
                waiting.push(player);
            }
        }
        (pairs, waiting)
    }

    /// For two who can't meet each other: a pair's index, with its players in the order in which they can meet the two.
    fn pair_to_split(&self, pairs: &[[Uuid; 2]], [one, other]: [Uuid; 2]) -> Option<(usize, [Uuid; 2])> {
        let mut either_way = pairs.iter().enumerate().flat_map(|(index, &[a, b])| [(index, [a, b]), (index, [b, a])]);
        either_way.find(|&(_, [first, second])| self.may_meet(first, one) && self.may_meet(second, other))
    }
}
