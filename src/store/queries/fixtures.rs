//! The index of fixtures, and their challenges. A room's log is the truth: both change in the commit of its event.

use std::collections::HashMap;

use uuid::Uuid;

use super::{
    class_rules::{any_class_only, is_outsider},
    pushes::push_inserts,
};
use crate::{
    domain::{push::NewPush, room::Room},
    rules::Seat,
    store::db::{Bulk, Store, StoreError, Tx, Value, name_of, sql, to_json},
    support::time::Millis,
    wire::{ChallengeStatus, Fixture, FixtureStatus, Wish},
};

/// A fixture as it stands after an event.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FixtureProgress {
    room: Uuid,
    players: [Option<Uuid>; 2],
    status: FixtureStatus,
    challenges: [ChallengeStatus; 2],
}

impl FixtureProgress {
    /// None for any other room.
    pub(crate) fn of(room: &Room) -> Option<FixtureProgress> {
        room.is_fixture().then(|| FixtureProgress {
            room: room.id,
            players: room.expected_players(),
            status: room.fixture_status(),
            challenges: Seat::each(|seat| room.challenge_status(seat)),
        })
    }

    /// None if the event has changed none of it, as for most moves.
    pub(crate) fn between(before: &Room, after: &Room) -> Option<FixtureProgress> {
        FixtureProgress::of(after).filter(|progress| Some(progress) != FixtureProgress::of(before).as_ref())
    }
}

/// Takes each with the time of its event.
pub(in crate::store) fn fixture_writes(changes: &[(&FixtureProgress, Millis)]) -> [Bulk; 2] {
    let fixtures = changes.iter().map(|(FixtureProgress { room, players, status, .. }, _)| -> [Value; 4] {
        [(*room).into(), players[0].into(), players[1].into(), name_of(status).into()]
    });
    let answers = changes.iter().flat_map(|&(progress, at)| {
        let answered = Seat::BOTH.into_iter().filter(move |seat| progress.challenges[*seat] != ChallengeStatus::Open);
        answered.map(move |seat| -> [Value; 4] {
            [progress.room.into(), u8::from(seat).into(), name_of(progress.challenges[seat]).into(), at.into()]
        })
    });
    [
        Bulk::new(
            "WITH changed (id, player0, player1, status) AS ({rows}) UPDATE fixtures SET player0 = changed.player0, \
             player1 = changed.player1, status = changed.status FROM changed WHERE room = changed.id",
            fixtures,
        ),
        Bulk::new(
            "WITH answer (id, seat, status, at) AS ({rows}) UPDATE challenges SET status = answer.status, \
             room = CASE WHEN answer.status = 'accepted' THEN fixture END, changed_at = answer.at FROM answer \
             WHERE fixture = answer.id AND fixture_seat = answer.seat AND challenges.status <> answer.status",
            answers,
        ),
    ]
}

/// Of the fixture `f`: it was not taken down, and has no class-only pupil whose class its opener is outside.
pub(super) const OPENER_MAY_LIST: &str = concat!(
    "1 <> (SELECT count(*) FROM hidden_matches h WHERE h.room = f.room) AND NOT ",
    any_class_only!("f.player0, f.player1", " AND ", is_outsider!("f.opener"))
);

impl Store {
    /// In the order asked for, leaving out other rooms and those that can't be read.
    pub(crate) async fn fixtures(&self, ids: &[Uuid]) -> Result<Vec<Fixture>, StoreError> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        // Nothing but its expiry wakes a waiting room.
        let query = sql("SELECT room, opener, wake_at FROM fixtures LEFT JOIN rooms ON id = room WHERE room IN ");
        let mut indexed = HashMap::<Uuid, (Uuid, Option<Millis>)>::new();
        for row in self.fetch(query.push_list(ids.iter().copied())).await? {
            indexed.insert(row.get("room")?, (row.get("opener")?, row.get("wake_at")?));
        }
        let ids = Vec::from_iter(ids.iter().copied().filter(|id| indexed.contains_key(id)));
        let rooms = Vec::from_iter(self.rooms(&ids).await?.into_iter().flatten());
        let openers = indexed.values().map(|(opener, _)| *opener);
        let named = Vec::from_iter(rooms.iter().flat_map(Room::expected_players).flatten().chain(openers));
        let players = self.players(named).await?;
        let calendar = self.calendar();
        let fixture = |room: &Room| {
            let (opener, wake_at) = indexed.get(&room.id)?;
            let status = room.fixture_status();
            Some(Fixture {
                id: room.id,
                opener: players.get(opener)?.clone(),
                game: room.settings.setup.game,
                rules: room.settings.setup.rules.clone(),
                clock: room.settings.clock,
                public: room.settings.public,
                rated: room.settings.rated,
                fair_start: room.settings.fair_start,
                players: room.expected_players().map(|id| players.get(&id?).cloned()),
                joined: room.players.map(|player| player.is_some()),
                status,
                declined_by: room.declined_by(),
                result: room.result,
                created_at: calendar.timestamp(room.opened_at),
                expires_at: wake_at.filter(|_| status == FixtureStatus::Waiting).map(|at| calendar.timestamp(at)),
            })
        };
        Ok(rooms.iter().filter_map(fixture).collect())
    }

    /// Newest first, by keyset paging.
    pub(crate) async fn fixtures_opened_by(
        &self,
        opener: Uuid,
        status: Option<FixtureStatus>,
        before: Option<Uuid>,
        limit: u32,
    ) -> Result<Vec<Uuid>, StoreError> {
        let query =
            sql("SELECT f.room AS id FROM fixtures f WHERE f.opener = $1 AND ").bind(opener).push(OPENER_MAY_LIST);
        let query = query.push_some(" AND f.status = ", status.map(name_of)).push_some(" AND f.room < ", before);
        self.fetch_ids(query.push_bind(" ORDER BY f.room DESC LIMIT ", limit)).await
    }

    /// The waiting fixtures in which a player has a seat or is awaited, newest first, by keyset paging.
    pub(crate) async fn fixtures_awaiting(
        &self,
        player: Uuid,
        before: Option<Uuid>,
        limit: u32,
    ) -> Result<Vec<Uuid>, StoreError> {
        let query = sql("SELECT room AS id FROM fixtures WHERE status = 'waiting' AND $1 IN (player0, player1)");
        let query = query.bind(player).push_some(" AND room < ", before);
        self.fetch_ids(query.push_bind(" ORDER BY room DESC LIMIT ", limit)).await
    }

    pub(crate) async fn fixture_opener(&self, room: Uuid) -> Result<Option<Uuid>, StoreError> {
        Ok(self.fetch_ids(sql("SELECT opener AS id FROM fixtures WHERE room = $1").bind(room)).await?.pop())
    }

    /// The fixtures that still wait, though a ban, a block, a deletion or a class's rule has cancelled a challenge, or
    /// their opener is gone.
    pub(crate) async fn void_fixtures(&self, limit: u32) -> Result<Vec<Uuid>, StoreError> {
        let query = "SELECT c.fixture AS id FROM challenges c WHERE c.status = 'cancelled' AND c.fixture IS NOT NULL \
                     AND 0 < (SELECT count(*) FROM rooms r WHERE r.id = c.fixture) \
                     UNION SELECT f.room FROM fixtures f WHERE f.status = 'void' \
                     AND 0 < (SELECT count(*) FROM rooms r WHERE r.id = f.room) LIMIT $1";
        self.fetch_ids(sql(query).bind(limit)).await
    }
}

impl Tx {
    /// Indexes a new room, and challenges each reserved player who is not seated yet.
    pub(crate) async fn add_fixture(&mut self, room: &Room, opener: Uuid, wish: &Wish) -> Result<(), StoreError> {
        let players = room.expected_players();
        let insert = "INSERT INTO fixtures (room, opener, game, rated, player0, player1, status) \
                      VALUES ($1, $2, $3, $4, $5, $6, 'waiting')";
        let insert = sql(insert).bind(room.id).bind(opener).bind(wish.setup.game.name()).bind(wish.rated);
        self.execute(insert.bind(players[0]).bind(players[1])).await?;
        for seat in Seat::BOTH {
            let (Some(target), None) = (players[seat], room.players[seat]) else { continue };
            let id = Uuid::new_v4();
            let wish = Wish { seat: Some(seat.other()), ..wish.clone() };
            // It has no expiry of its own, and closes when its room does.
            let insert = "INSERT INTO challenges (id, maker, target, wish, rating, status, created_at, changed_at, \
                          expires_at, fixture, fixture_seat, rival, public) \
                          VALUES ($1, $2, $3, $4, 0, 'open', $5, $5, $6, $7, $8, $9, $10)";
            let insert = sql(insert).bind(id).bind(opener).bind(target).bind(to_json(&wish)).bind(room.opened_at);
            let insert = insert.bind(Millis::MAX).bind(room.id).bind(u8::from(seat)).bind(players[seat.other()]);
            self.execute(insert.bind(wish.public)).await?;
            let push = (target != opener).then(|| NewPush::challenge(id, target, room.opened_at));
            self.execute_bulk(push_inserts(push)).await?;
        }
        Ok(())
    }

    /// How many of this opener's fixtures wait for the player's answer.
    pub(crate) async fn count_unanswered_fixtures(&mut self, opener: Uuid, player: Uuid) -> Result<u32, StoreError> {
        let query = "SELECT count(*) AS total FROM challenges \
                     WHERE maker = $1 AND target = $2 AND status = 'open' AND fixture IS NOT NULL";
        Ok(self.fetch(sql(query).bind(opener).bind(player)).await?.remove(0).get::<i64>("total")? as u32)
    }

    /// Has their waiting fixtures cancelled, also those with no open challenge. The status lasts until the room's event.
    pub(super) async fn void_fixtures_of(&mut self, opener: Uuid) -> Result<(), StoreError> {
        let update = sql("UPDATE fixtures SET status = 'void' WHERE opener = $1 AND status = 'waiting'");
        self.execute(update.bind(opener)).await.map(drop)
    }

    /// Gives the heir the fixtures that the guest opened, and the guest's part in any fixture's open challenges.
    pub(super) async fn transfer_fixtures(&mut self, guest: Uuid, heir: Uuid, now: Millis) -> Result<(), StoreError> {
        self.execute(sql("UPDATE fixtures SET opener = $2 WHERE opener = $1").bind(guest).bind(heir)).await?;
        for party in ["maker", "target", "rival"] {
            let update = sql("UPDATE challenges SET changed_at = $3, ").push(party).push(" = $2 WHERE ").push(party);
            let update = update.push(" = $1 AND status = 'open' AND fixture IS NOT NULL");
            self.execute(update.bind(guest).bind(heir).bind(now)).await?;
        }
        Ok(())
    }
}
