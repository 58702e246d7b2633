//! The player that a connection stands for, and finding the games in which it has a seat.

use super::{Agents, free_play::FreePlay, games::Games, presence::Presence, profile::Profile, seat::AgentSeat};
use crate::{
    store::{AgentConnection, PlayerKind},
    support::net::Address,
    wire::{Code, Player, Problem},
};

pub(super) struct Contestant<'a> {
    agents: &'a Agents,
    address: Address,
    signed_in: Option<SignedIn>,
    presence: Presence<'a>,
    pub free_play: FreePlay<'a>,
}

#[derive(Clone)]
struct SignedIn {
    player: Player,
    /// What it was made from.
    profile: Profile,
    connection: AgentConnection,
}

impl<'a> Contestant<'a> {
    pub fn new(agents: &'a Agents, address: Address) -> Contestant<'a> {
        Contestant {
            agents,
            address,
            signed_in: None,
            presence: Presence::new(agents),
            free_play: FreePlay::new(agents),
        }
    }

    /// `forbidden` means that the agent may play no more. Whatever else fails is tried again.
    pub async fn look_for_games(
        &mut self,
        games: &mut Games<'_>,
        profile: &Profile,
        needs_member: bool,
    ) -> Result<(), Problem> {
        let is_between_games = games.is_empty() && !self.free_play.has_game();
        // What the agent has said of itself takes effect between games.
        let signed_in = match self.signed_in.clone() {
            Some(signed_in) if !is_between_games || signed_in.profile == *profile => signed_in,
            _ => self.sign_in(games, profile, needs_member).await?,
        };
        self.agents.limits.storage.set_address(signed_in.player.id, self.address);
        if is_between_games {
            self.check_may_play(&signed_in.player).await?;
        }
        if signed_in.profile.has_token() {
            self.take_tournament_seats(games, &signed_in).await?;
        }
        self.free_play.advance(games, &signed_in.player, signed_in.connection).await
    }

    async fn sign_in(
        &mut self,
        games: &mut Games<'_>,
        profile: &Profile,
        needs_member: bool,
    ) -> Result<SignedIn, Problem> {
        // Each further token is a guess, or makes a new player. The first was counted with the connection.
        if self.signed_in.as_ref().is_some_and(|earlier| earlier.profile.token() != profile.token()) {
            let admitted = self.agents.limits.agent_tokens.admit(&self.address);
            admitted.map_err(|refusal| Code::Forbidden.because(refusal.detail))?;
        }
        self.free_play.leave(games, false).await?;
        let earlier = self.signed_in.as_ref().filter(|earlier| !earlier.profile.has_token());
        let player =
            profile.sign_in(&self.agents.store, earlier.map(|earlier| earlier.player.id), needs_member).await?;
        let connection = match &self.signed_in {
            Some(earlier) if earlier.player.id == player.id => earlier.connection,
            _ => self.presence.announce(player.id).await?,
        };
        Ok(self.signed_in.insert(SignedIn { player, profile: profile.clone(), connection }).clone())
    }

    async fn check_may_play(&self, player: &Player) -> Result<(), Problem> {
        let store = &self.agents.store;
        match store.player_record(player.id).await? {
            Some(record) if record.kind == PlayerKind::Agent && !record.is_banned => Ok(()),
            Some(_) if store.departure(player.id).await?.is_none() => {
                Err(Code::Forbidden.because("the host has banned this agent"))
            }
            _ => Err(Code::Forbidden.because("this agent has been deleted")),
        }
    }

    /// A tournament's game comes before free play, even in its midst.
    async fn take_tournament_seats(&mut self, games: &mut Games<'_>, signed_in: &SignedIn) -> Result<(), Problem> {
        let rooms = self.agents.store.tournament_rooms_of(signed_in.connection).await?;
        games.leave(|seat| !seat.is_free_play && !rooms.contains(&seat.room));
        for room in rooms {
            // A damaged room must not keep the agent from its other games.
            if games.seat(room).is_none()
                && let Ok(seat) = AgentSeat::take(self.agents, room, &signed_in.player).await
            {
                games.add(seat);
                self.free_play.leave(games, false).await?;
            }
        }
        Ok(())
    }

    /// A tournament's game waits for the agent to come back.
    pub async fn leave(mut self, games: &mut Games<'_>, is_own_doing: bool) {
        // If this fails, the game's clock ends it.
        self.free_play.leave(games, is_own_doing).await.ok();
        self.presence.withdraw().await;
    }
}
