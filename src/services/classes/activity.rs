//! What a pupil should do now. A waiting pupil's page polls this, so it reads only a few rows, each by an index.

use super::Classes;
use crate::{
    services::players::Identity,
    store::{PlayerKind, TournamentList},
    support::time::{MINUTE, Millis},
    wire::{Code, MyClass, Problem},
};

/// A game or a tournament in which nothing has happened for this long is left over from another lesson.
const STALE_AFTER: Millis = 30 * MINUTE;
/// A tournament that is set to start later than this is not what the class does now.
const STARTS_SOON: Millis = 10 * MINUTE;

impl Classes {
    pub(crate) async fn activity(&self, caller: &Identity, with_classmates: bool) -> Result<MyClass, Problem> {
        if caller.kind != PlayerKind::Pupil {
            return Err(Code::NotFound.because("you are no pupil: a pupil signs in with a card"));
        }
        let store = &self.store;
        let pupil = caller.player.id;
        let now = store.now();
        let class = store.pupil_class(pupil).await?.map(|listing| listing.class);
        let class_id = class.as_ref().map(|class| class.id);
        let room = store.current_room_of(pupil, now - STALE_AFTER).await?;
        let tournament = match room.as_ref().and_then(|room| room.tournament) {
            None => store.current_tournament_of(pupil, class_id, now - STALE_AFTER, now + STARTS_SOON).await?,
            of_the_room => of_the_room,
        };
        let tournament = match tournament {
            Some(id) => store.tournaments(TournamentList::Only(id), None, 1).await?.pop(),
            None => None,
        };
        let mut classmates = Vec::new();
        if let Some(id) = class_id.filter(|_| with_classmates)
            && let Some(class) = store.class(id).await?
        {
            classmates.extend(class.active().filter(|other| other.id != pupil).map(|other| other.player()));
        }
        Ok(MyClass { class, classmates, tournament, room: room.map(|room| room.id) })
    }
}
