//! All that commits with a room's last event, exactly once.

use std::{collections::BTreeMap, sync::Arc};

use uuid::Uuid;

use crate::store::journal::append::to_json;
use crate::{
    domain::room::{Room, RoomSettings},
    rules::{Outcome, Seat},
    store::db::{bulk::Bulk, sql::Value},
    support::time::Millis,
};

/// A room that has just ended.
#[derive(Clone, Debug)]
pub(crate) struct Summary {
    pub id: Uuid,
    pub settings: Arc<RoomSettings>,
    pub players: [Option<Uuid>; 2],
    pub outcome: Outcome,
    pub ply: u32,
    pub at: Millis,
    pub(in crate::store) is_match: bool,
    pub(in crate::store) importer: Option<Uuid>,
}

impl Summary {
    pub(in crate::store) fn of(room: &Room) -> Option<Summary> {
        let (settings, ply) = (room.settings.clone(), room.moves().count() as u32);
        let (outcome, at) = room.result.zip(room.finished_at)?;
        Some(Summary {
            id: room.id,
            settings,
            players: room.players,
            outcome,
            ply,
            at,
            is_match: room.is_match(),
            importer: None,
        })
    }

    fn is_listed(&self) -> bool {
        self.settings.public || self.settings.rated
    }

    fn match_row(&self) -> [Value; 10] {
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
        ]
    }

    fn participation_rows(&self) -> impl Iterator<Item = [Value; 7]> {
        let seated =
            Seat::BOTH.map(|seat| (self.players[seat], self.players[seat.other()], self.outcome.half_points(seat)));
        seated.into_iter().chain([(self.importer, None, None)]).filter_map(|(player, opponent, half_points)| {
            let game = self.settings.setup.game.name();
            Some([
                player?.into(),
                self.at.into(),
                self.id.into(),
                opponent.into(),
                game.into(),
                half_points.into(),
                self.is_listed().into(),
            ])
        })
    }
}

/// All but the ratings.
pub(in crate::store) fn results(finished: &[&Summary]) -> [Bulk; 4] {
    let matches = || finished.iter().filter(|summary| summary.is_match);
    [
        Bulk::new("DELETE FROM rooms WHERE id IN ({rows})", finished.iter().map(|summary| [summary.id.into()])),
        Bulk::new(
            "INSERT INTO matches (finished_at, id, game, listed, player0, player1, winner, reason, ply, imported) {rows}",
            matches().map(|summary| summary.match_row()),
        ),
        Bulk::new(
            "INSERT INTO participations (player, finished_at, id, opponent, game, half_points, listed) {rows}",
            matches().flat_map(|summary| summary.participation_rows()),
        ),
        totals(finished),
    ]
}

fn totals(finished: &[&Summary]) -> Bulk {
    // Each row once, and in the one order in which all nodes lock them.
    let mut counts = BTreeMap::<(Uuid, &str, u8), u32>::new();
    for (summary, seat) in finished.iter().flat_map(|summary| Seat::BOTH.map(|seat| (summary, seat))) {
        if let (Some(player), Some(half_points)) = (summary.players[seat], summary.outcome.half_points(seat)) {
            *counts.entry((player, summary.settings.setup.game.name(), half_points)).or_default() += 1;
        }
    }
    let rows = counts
        .into_iter()
        .map(|((player, game, half_points), count)| [player.into(), game.into(), half_points.into(), count.into()]);
    let upsert = "INSERT INTO totals (player, game, half_points, matches) {rows} \
                  ON CONFLICT (player, game, half_points) DO UPDATE SET matches = totals.matches + excluded.matches";
    Bulk::new(upsert, rows)
}
