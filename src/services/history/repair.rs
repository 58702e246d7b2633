//! Mending what a check finds. A room keeps the events before its first fault, and the rest are set aside.

use std::collections::BTreeSet;

use uuid::Uuid;

use super::check::{check_everything, faults_of};
use crate::{
    domain::room::{Entry, Event, Room},
    rules::Seat,
    store::{Indexed, PlayerKind, Repair, Store, StoreError},
    support::time::{DAY, Millis},
    wire::Status,
};

/// How often a room is tried while a running server keeps changing it.
const ATTEMPTS: usize = 5;

/// What to do with an event that is well formed, but that this version doesn't know.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum UnknownEvents {
    Keep,
    SetAside,
}

/// Tells `report` what it does, a line at a time. A check afterwards finds what it could not mend.
pub(crate) async fn repair_everything(
    store: &Store,
    unknown: UnknownEvents,
    mut report: impl FnMut(String),
) -> Result<(), StoreError> {
    let mut faulty = BTreeSet::new();
    let checked = check_everything(store, |fault| faulty.extend([fault.room])).await?;
    let mut on_damaged_pages = Vec::new();
    if !checked.with_damaged_pages.is_empty() && !store.is_shared() {
        if checked.with_damaged_pages.contains("events") {
            on_damaged_pages = store.rebuild_events().await?;
            report("Copied every event that can be read to new pages.".to_owned());
        }
        for name in store.reindex(&store.damaged_tables_and_indexes().await?).await? {
            report(format!("Built {name} again."));
        }
        faulty = BTreeSet::from_iter(on_damaged_pages.iter().copied());
        check_everything(store, |fault| faulty.extend([fault.room])).await?;
    }
    for id in faulty {
        let mut known_fault = on_damaged_pages.contains(&id).then(|| format!("room {id} lay on a damaged page"));
        // Each try begins with a check, so the last one finds the room sound.
        for _ in 0..ATTEMPTS {
            match repair_room(store, id, known_fault.take(), unknown, &mut report).await {
                Ok(Progress::CheckAgain) => continue,
                Ok(Progress::Done) => {}
                Err(error) if error.is_damage() => report(format!("room {id} can't be repaired: {error}")),
                Err(outage) => return Err(outage),
            }
            break;
        }
    }
    Ok(())
}

enum Progress {
    Done,
    CheckAgain,
}

/// `known_fault` is one that a check may not see: a log that has lost its end still replays.
async fn repair_room(
    store: &Store,
    id: Uuid,
    known_fault: Option<String>,
    unknown: UnknownEvents,
    report: &mut impl FnMut(String),
) -> Result<Progress, StoreError> {
    let version = store.log_version(id).await?;
    let log = store.log(id).await?;
    if log.is_on_damaged_page() {
        return store.replay(log).map(|_| Progress::Done);
    }
    let indexed = store.indexed(id).await?;
    if log.is_empty() && indexed.unfinished.is_none() && indexed.finished.is_empty() {
        return Ok(Progress::Done);
    }
    let sound = log.sound_part();
    let Some(fault) = faults_of(store, vec![log]).await?.pop().map(|fault| fault.text).or(known_fault) else {
        return Ok(Progress::Done);
    };
    if sound.may_need_upgrade && unknown == UnknownEvents::Keep {
        report(format!(
            "room {id} is left alone, since a newer Melonpit may read it. If none does, add --set-aside-unknown"
        ));
        return Ok(Progress::Done);
    }
    let mut room = sound.room;
    let kept = room.as_ref().map_or(0, |room| room.seq + 1);
    let mut departed = Vec::new();
    for player in room.iter().flat_map(|room| room.players).flatten() {
        if store.player_record(player).await?.is_none_or(|record| record.kind == PlayerKind::Deleted) {
            departed.push(player);
        }
    }
    let added = room.as_mut().map(|room| restore(room, &indexed, &departed, store.now())).unwrap_or_default();
    let repair = Repair { id, version, fault: &fault, indexed: &indexed, kept, added: &added, room: room.as_ref() };
    if let Some(set_aside) = store.repair_room(repair).await? {
        let outcome = match room.map(|room| room.status()) {
            None => "The room is gone",
            Some(Status::Finished) => "The game is over",
            Some(_) => "The game goes on",
        };
        report(format!("{fault}. Events kept: {kept}. Set aside: {set_aside}. {outcome}."));
    }
    Ok(Progress::CheckAgain)
}

/// Applies, and returns, the events that bring back what the indexes remember: who was seated, and how the match ended.
/// Ratings and tournaments have counted that result, so the match must not be played again.
fn restore(room: &mut Room, indexed: &Indexed, departed: &[Uuid], now: Millis) -> Vec<Entry> {
    let finished = indexed.finished.first();
    let players = finished.map(|finished| finished.players).or(indexed.unfinished).unwrap_or_default();
    let stopped_at = room.changed_at;
    let mut added = Vec::new();
    let mut add = |room: &mut Room, event, at| {
        let entry = room.entry(event, at);
        if room.apply(&entry).is_ok() {
            added.push(entry);
        }
    };
    for seat in Seat::BOTH {
        let event = match (room.players[seat], players[seat]) {
            (None, Some(player)) => Event::Sit(seat, player),
            // The guest was merged into an account, and the event that said so is lost.
            (Some(guest), Some(heir)) if guest != heir && departed.contains(&guest) => Event::Transfer(seat, heir),
            _ => continue,
        };
        add(room, event, finished.map_or(now, |_| stopped_at));
    }
    if let Some((result, at)) = finished.and_then(|finished| Some((finished.result?, finished.finished_at))) {
        add(room, Event::End(result), at);
    }
    let has_deadline = room.settings.clock.is_some() || room.settings.show_up_s.is_some();
    if has_deadline || now - stopped_at > DAY {
        add(room, Event::Repaired, now);
    }
    added
}
