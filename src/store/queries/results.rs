//! The rows that commit with a room's last event, and so are written exactly once.

use std::{collections::BTreeMap, sync::Arc};

use uuid::Uuid;

use super::match_categories::Category;
use crate::{
    domain::room::{Room, RoomSettings},
    rules::{Outcome, Seat},
    store::db::{Bulk, Value, to_json},
    support::time::Millis,
};

/// A room that has just ended.
#[derive(Clone, Debug)]
pub(crate) struct FinishedRoom {
    pub id: Uuid,
    pub settings: Arc<RoomSettings>,
    pub players: [Option<Uuid>; 2],
    pub outcome: Outcome,
    pub ply: u32,
    pub at: Millis,
    pub is_match: bool,
    pub moves_ratings: bool,
    pub importer: Option<Uuid>,
}

impl FinishedRoom {
    /// None while the room is unfinished.
    pub(crate) fn of(room: &Room) -> Option<FinishedRoom> {
        Some(FinishedRoom {
            id: room.id,
            settings: room.settings.clone(),
            players: room.players,
            outcome: room.result?,
            ply: room.moves().count() as u32,
            at: room.finished_at?,
            is_match: room.is_match(),
            moves_ratings: room.moves_ratings(),
            importer: None,
        })
    }

    fn is_listed(&self) -> bool {
        self.settings.public || self.settings.rated
    }

    fn match_row(&self) -> [Value; 14] {
        let imported = self.settings.imported.as_ref().map(to_json);
        [
            self.at.into(),
            self.id.into(),
            self.settings.setup.game.name().into(),
            self.is_listed().into(),
            self.players[0].into(),
            self.players[1].into(),
            self.outcome.winner.map(u8::from).into(),
            self.outcome.reason.name().into(),
            self.ply.into(),
            imported.into(),
            self.settings.fair_start.into(),
            Category::of(&self.settings).into(),
            self.settings.tournament.into(),
            true.into(),
        ]
    }

    /// One for each player, and one for an importer.
    fn participation_rows(&self) -> Vec<[Value; 8]> {
        let row = |player: Uuid, opponent: Option<Uuid>, half_points: Option<u8>| {
            [
                player.into(),
                self.at.into(),
                self.id.into(),
                opponent.into(),
                self.settings.setup.game.name().into(),
                half_points.into(),
                self.is_listed().into(),
                Category::of(&self.settings).into(),
            ]
        };
        let mut rows = Vec::new();
        for seat in Seat::BOTH {
            if let Some(player) = self.players[seat] {
                rows.push(row(player, self.players[seat.other()], self.outcome.half_points(seat)));
            }
        }
        if let Some(importer) = self.importer {
            rows.push(row(importer, None, None));
        }
        rows
    }
}

/// Moves these rooms from the index of unfinished rooms to the history. Ratings are written apart.
pub(crate) fn result_writes(finished: &[&FinishedRoom]) -> [Bulk; 4] {
    let matches = || finished.iter().filter(|room| room.is_match);
    [
        Bulk::new("DELETE FROM rooms WHERE id IN ({rows})", finished.iter().map(|room| [room.id.into()])),
        Bulk::new(
            "INSERT INTO matches (finished_at, id, game, listed, player0, player1, winner, reason, ply, imported, \
             fair_start, category, tournament, is_classified) {rows}",
            matches().map(|room| room.match_row()),
        ),
        Bulk::new(
            "INSERT INTO participations (player, finished_at, id, opponent, game, half_points, listed, category) {rows}",
            matches().flat_map(|room| room.participation_rows()),
        ),
        totals(finished),
    ]
}

fn totals(finished: &[&FinishedRoom]) -> Bulk {
    // Sorted, so that all nodes lock the rows in the same order.
    let mut counts = BTreeMap::<(Uuid, &str, u8), i64>::new();
    for room in finished {
        for seat in Seat::BOTH {
            if let Some(player) = room.players[seat]
                && let Some(half_points) = room.outcome.half_points(seat)
            {
                *counts.entry((player, room.settings.setup.game.name(), half_points)).or_default() += 1;
            }
        }
    }
    add_to_totals(counts)
}

/// By player, game and half points.
pub(super) fn add_to_totals(counts: BTreeMap<(Uuid, &str, u8), i64>) -> Bulk {
    let rows = counts
        .into_iter()
        .map(|((player, game, half_points), count)| [player.into(), game.into(), half_points.into(), count.into()]);
    let upsert = "INSERT INTO totals (player, game, half_points, matches) {rows} \
                  ON CONFLICT (player, game, half_points) DO UPDATE SET matches = totals.matches + excluded.matches";
    Bulk::new(upsert, rows)
}
