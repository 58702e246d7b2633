//! Opening rooms: for a player who asks, or as part of another feature's transaction.

use super::{
    admission::ReservedRoom,
    cache::{LoadedRoom, Seated},
    refusals::cannot_play,
    service::{RoomChange, Rooms, with_timeout},
};
use crate::{
    domain::{
        bots::{bot_id, checked_bot_level},
        fair_start, ratings,
        room::{Outages, Room, RoomSettings},
    },
    rules::Seat,
    services::{class_rules::check_may_meet_strangers, fair_starts, idempotency::replay_or},
    store::{Append, Appended, IdempotencyClaim, Tx, database_is_down},
    support::id::new_sortable_id,
    wire::{Code, NewRoom, NewRoomAnswer, Player, Problem},
};

/// A room that one player has asked for, against a bot or whoever gets the link.
struct Invitation {
    settings: RoomSettings,
    maker_seat: Seat,
    players: [Option<Player>; 2],
}

/// Checks what is asked for, with these players in its seats. A fair start has no board yet.
pub(in crate::services) fn asked_settings(
    wanted: &NewRoom,
    players: &[Option<Player>; 2],
) -> Result<RoomSettings, Problem> {
    let ids = players.each_ref().map(|player| player.as_ref().map(|player| player.id));
    let NewRoom { clock, public, rated, fair_start, .. } = *wanted;
    let settings =
        RoomSettings { clock, public, rated, fair_start, ..RoomSettings::new(wanted.setup().resolved()?, ids) };
    if fair_start {
        fair_start::check(&settings.setup)?;
    }
    if rated {
        ratings::check_settings(&settings.setup, fair_start, players.iter().flatten())?;
    }
    settings.with_moves(&wanted.moves)
}

impl Rooms {
    /// Opens a room, with its maker in one of the seats.
    pub(crate) async fn open(
        &self,
        maker: &Player,
        wanted: &NewRoom,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<NewRoomAnswer, Problem> {
        let invitation = self.invitation(maker, wanted).await?;
        replay_or(&self.general_store, claim, async {
            self.admit_new_room(maker.id)?;
            if wanted.public {
                check_may_meet_strangers(&self.general_store, maker.id).await?;
            }
            let place = self.reserve_room(maker.id).await?;
            with_timeout(self.store_invitation(invitation, claim, place)).await
        })
        .await
    }

    async fn invitation(&self, maker: &Player, wanted: &NewRoom) -> Result<Invitation, Problem> {
        let maker_seat = wanted.seat.unwrap_or_else(|| Seat::BOTH[usize::from(rand::random::<bool>())]);
        let mut players = [None, None];
        players[maker_seat] = Some(maker.clone());
        if let Some(level) = wanted.bot {
            let bot = bot_id(checked_bot_level(level.into())?);
            players[maker_seat.other()] = self.general_store.players([bot]).await?.remove(&bot);
        }
        let settings = fair_starts::with_random_board(asked_settings(wanted, &players)?);
        Ok(Invitation { settings, maker_seat, players })
    }

    async fn store_invitation(
        &self,
        invitation: Invitation,
        claim: Option<&IdempotencyClaim>,
        place: ReservedRoom,
    ) -> Result<NewRoomAnswer, Problem> {
        let room = self.draft(invitation.settings)?;
        let opened = NewRoomAnswer { id: room.id, seat: Some(invitation.maker_seat) };
        let outages = self.journal.outages_until(room.opened_at).await?;
        let opening = self.opening(&room, &outages).with_answer(claim, &opened);
        match place.hold_until(self.journal.append(opening)?).await?.map_err(|_| database_is_down())? {
            Appended::Stored => {}
            // A copy of this request got there first.
            Appended::Overtaken => return self.general_store.earlier_answer(claim).await?.ok_or_else(database_is_down),
            Appended::Barred => return Err(cannot_play()),
        }
        self.notify(&room, RoomChange::Opened);
        if let Ok(mut loaded) = self.cached(room.id).loaded.try_lock() {
            loaded.get_or_insert_with(|| {
                LoadedRoom::new(room, Seated { players: invitation.players, are_barred: false })
            });
        }
        Ok(opened)
    }

    /// A room that is stored nowhere yet.
    pub(crate) fn draft(&self, settings: RoomSettings) -> Result<Room, Problem> {
        let now = self.now();
        Room::open(new_sortable_id(now), settings, now).map_err(|error| Code::BadRequest.because(error))
    }

    /// Adds drafted rooms to another feature's transaction, and commits it. False, with nothing written, if the players
    /// of any may not begin a game.
    pub(crate) async fn commit_with_rooms(&self, mut tx: Tx, rooms: &[Room]) -> Result<bool, Problem> {
        let outages = self.journal.outages();
        let openings = rooms.iter().map(|room| self.opening(room, &outages));
        if !tx.append_new(&openings.collect::<Vec<_>>()).await? {
            return Ok(false);
        }
        tx.commit().await?;
        rooms.iter().for_each(|room| self.notify(room, RoomChange::Opened));
        Ok(true)
    }

    fn opening(&self, room: &Room, outages: &Outages) -> Append {
        let moment = self.moment(room.opened_at, outages);
        Append::opening(room, moment).with_pushes(self.pushes(None, room, None, moment))
    }
}
