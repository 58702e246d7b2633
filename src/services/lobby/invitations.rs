//! Rooms that one player opens, for a bot or for whoever gets the link.

use super::Lobby;
use crate::{
    domain::{
        bots::{bot_id, checked_bot_level},
        ratings,
        room::RoomSettings,
    },
    rules::Seat,
    wire::{NewRoom, Player, Problem},
};

impl Lobby {
    /// The terms of the room that is wanted, its maker's seat, and who sits in it from the start.
    pub(crate) async fn seat_maker(
        &self,
        maker: &Player,
        wanted: &NewRoom,
    ) -> Result<(RoomSettings, Seat, [Option<Player>; 2]), Problem> {
        let seat = wanted.seat.unwrap_or_else(|| Seat::BOTH[usize::from(rand::random::<bool>())]);
        let mut players = [None, None];
        players[seat] = Some(maker.clone());
        if let Some(level) = wanted.bot {
            let bot = bot_id(checked_bot_level(level.into())?);
            players[seat.other()] = self.store.players([bot]).await?.remove(&bot);
        }
        let ids = players.each_ref().map(|player| player.as_ref().map(|player| player.id));
        let NewRoom { clock, public, rated, .. } = *wanted;
        let settings = RoomSettings { clock, public, rated, ..RoomSettings::new(wanted.setup().resolved()?, ids) };
        if rated {
            ratings::check_settings(&settings.setup, players.iter().flatten())?;
        }
        Ok((settings, seat, players))
    }
}
