//! The rows that commit with the event by which a seat passes from a guest to an account.

use std::collections::BTreeMap;

use uuid::Uuid;

use super::results::{FinishedRoom, add_to_totals};
use crate::{rules::Seat, store::db::Bulk};

#[derive(Clone, Debug)]
pub(crate) struct SeatTransfer {
    pub seat: Seat,
    pub from: Uuid,
    pub to: Uuid,
    /// With its new player. None while the room is unfinished.
    pub finished: Option<FinishedRoom>,
}

/// To be run in turn, since they may touch the same rows.
pub(crate) fn transfer_writes(transfers: &[&SeatTransfer]) -> [Bulk; 5] {
    let finished = || transfers.iter().filter_map(|transfer| Some((*transfer, transfer.finished.as_ref()?)));
    let mut totals = BTreeMap::new();
    for (transfer, room) in finished() {
        if let Some(half_points) = room.outcome.half_points(transfer.seat) {
            let game = room.settings.setup.game.name();
            *totals.entry((transfer.from, game, half_points)).or_default() -= 1;
            *totals.entry((transfer.to, game, half_points)).or_default() += 1;
        }
    }
    let key = |room: &FinishedRoom, player: Option<Uuid>, new: Uuid| {
        [player.into(), room.at.into(), room.id.into(), new.into()]
    };
    [
        add_to_totals(totals),
        Bulk::new(
            "WITH moved (at, id, player0, player1) AS ({rows}) UPDATE matches SET player0 = moved.player0, \
             player1 = moved.player1 FROM moved WHERE finished_at = moved.at AND matches.id = moved.id",
            finished()
                .map(|(_, room)| [room.at.into(), room.id.into(), room.players[0].into(), room.players[1].into()]),
        ),
        Bulk::new(
            "WITH moved (player, at, id, new) AS ({rows}) UPDATE participations SET player = moved.new FROM moved \
             WHERE participations.player = moved.player AND finished_at = moved.at AND participations.id = moved.id",
            finished().map(|(transfer, room)| key(room, Some(transfer.from), transfer.to)),
        ),
        Bulk::new(
            "WITH moved (player, at, id, new) AS ({rows}) UPDATE participations SET opponent = moved.new FROM moved \
             WHERE participations.player = moved.player AND finished_at = moved.at AND participations.id = moved.id",
            finished().map(|(transfer, room)| key(room, room.players[transfer.seat.other()], transfer.to)),
        ),
        Bulk::new(
            "WITH moved (guest) AS ({rows}) UPDATE departures \
             SET games = games + (SELECT count(*) FROM moved WHERE guest = player) WHERE player IN (SELECT guest FROM moved)",
            transfers.iter().map(|transfer| [transfer.from.into()]),
        ),
    ]
}
