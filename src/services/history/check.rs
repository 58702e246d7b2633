//! Replaying everything, to find what disagrees with the rules or with the indexes.

use std::collections::BTreeSet;

use uuid::Uuid;

use crate::{
    domain::room::Room,
    store::{AllLogs, Log, Store, StoreError},
    wire::Player,
};

pub(crate) struct Fault {
    pub room: Uuid,
    /// A line that names the room.
    pub text: String,
}

pub(crate) struct Checked {
    pub rooms: u64,
    /// Tables and indexes, by name.
    pub with_damaged_pages: BTreeSet<String>,
}

/// Tells `report` of each fault.
pub(crate) async fn check_everything(store: &Store, mut report: impl FnMut(Fault)) -> Result<Checked, StoreError> {
    let mut all = AllLogs::new(store);
    let mut rooms = 0;
    while let Some(logs) = all.next_logs().await? {
        rooms += logs.len() as u64;
        faults_of(store, logs).await?.into_iter().for_each(&mut report);
    }
    let damaged = store.damaged_tables_and_indexes().await?.into_iter().map(|damaged| damaged.name);
    let events = all.has_met_damaged_page.then(|| "events".to_owned());
    Ok(Checked { rooms, with_damaged_pages: damaged.chain(events).collect() })
}

pub(super) async fn faults_of(store: &Store, logs: Vec<Log>) -> Result<Vec<Fault>, StoreError> {
    let ids = Vec::from_iter(logs.iter().map(|log| log.room));
    let mut unfinished = store.unfinished_seats(&ids).await?;
    let mut faults = Vec::new();
    for log in logs {
        let id = log.room;
        let compare = async { disagreement(store, &store.replay(log)?, unfinished.remove(&id).transpose()?).await };
        let text = match compare.await {
            Ok(None) => continue,
            Ok(Some(fault)) => format!("room {id} replays, but the index has {fault}"),
            Err(error @ StoreError::Unreadable { .. }) => error.to_string(),
            Err(error) if error.is_damage() => format!("room {id} replays, but its index can't be read: {error}"),
            Err(outage) => return Err(outage),
        };
        faults.push(Fault { room: id, text });
    }
    Ok(faults)
}

/// `unfinished` is the room's players by the index of unfinished rooms.
async fn disagreement(
    store: &Store,
    room: &Room,
    unfinished: Option<[Option<Uuid>; 2]>,
) -> Result<Option<&'static str>, StoreError> {
    let Some(finished_at) = room.finished_at else {
        // A server may be running, and have changed it since.
        if unfinished == Some(room.players) || store.has_event_after(room.id, room.seq).await? {
            return Ok(None);
        }
        return Ok(Some(if unfinished.is_some() { "other players" } else { "no such unfinished room" }));
    };
    if unfinished.is_some() {
        return Ok(Some("it as unfinished"));
    }
    if store.is_misfiled((finished_at, room.id), &room.settings).await? {
        return Ok(Some("another category or tournament"));
    }
    Ok(Some(match (room.is_match(), store.match_summary(finished_at, room.id).await?) {
        (false, None) => return Ok(None),
        (false, Some(_)) => "it as a match, though nobody joined",
        (true, None) => "no such match",
        (true, Some(indexed)) if indexed.game != room.settings.setup.game => "another game",
        (true, Some(indexed)) if Some(indexed.result) != room.result => "another result",
        (true, Some(indexed)) if indexed.ply as usize != room.moves().count() => "another number of moves",
        (true, Some(indexed)) if indexed.fair_start != room.settings.fair_start => "another kind of start",
        (true, Some(indexed)) if indexed.players.each_ref().map(id_of) == room.players => return Ok(None),
        // A seat may have passed to an account since.
        (true, Some(_)) if store.has_event_after(room.id, room.seq).await? => return Ok(None),
        (true, Some(_)) => "other players",
    }))
}

fn id_of(player: &Option<Player>) -> Option<Uuid> {
    player.as_ref().map(|player| player.id)
}
