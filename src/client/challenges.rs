//! Making and answering challenges.

use reqwest::Method;
use uuid::Uuid;

use super::{Client, Error};
use crate::wire::{Challenge, ChallengeList, NewChallenge};

impl Client {
    /// Challenges a player, in place of any earlier challenge to them. However often the call is retried, it makes one.
    ///
    #[doc = example_begins!()]
    /// use melonpit::{
    ///     client::{ChallengeStatus, NewChallenge},
    ///     rules::{GameKind, Seat, Setup},
    /// };
    ///
    /// let mut new = NewChallenge::new(bea.me().await?.id, Setup::new(GameKind::Watermelon));
    /// new.seat = Some(Seat::First);
    /// let first = ana.challenge(&new).await?;
    /// assert_eq!(bea.decline_challenge(first.id).await?.status, ChallengeStatus::Declined);
    ///
    /// ana.challenge(&new).await?;
    /// let open = bea.challenges().await?;
    /// let accepted = bea.accept_challenge(open[0].id).await?;
    /// let room = bea.join(accepted.room.expect("it was accepted")).await?;
    /// assert_eq!(room.seat(), Some(Seat::Second));
    #[doc = example_ends!()]
    pub async fn challenge(&self, challenge: &NewChallenge) -> Result<Challenge, Error> {
        self.create("/challenges", challenge).await
    }

    /// The open challenges from and to this player.
    pub async fn challenges(&self) -> Result<Vec<Challenge>, Error> {
        self.get::<ChallengeList>("/challenges").await.map(|list| list.challenges)
    }

    /// Accepts a challenge to this player, and so takes a seat in its `room`. Accepting again changes nothing.
    pub async fn accept_challenge(&self, id: Uuid) -> Result<Challenge, Error> {
        self.call(|| self.request(Method::POST, &format!("/challenges/{id}/accept"))).await
    }

    /// Declines a challenge to this player. One that has closed already is given as it stands.
    pub async fn decline_challenge(&self, id: Uuid) -> Result<Challenge, Error> {
        self.call(|| self.request(Method::DELETE, &format!("/challenges/{id}"))).await
    }

    /// Withdraws this player's own challenge. If it was accepted first, the answer has its `room`.
    pub async fn cancel_challenge(&self, id: Uuid) -> Result<Challenge, Error> {
        // The server tells the two apart by who asks.
        self.decline_challenge(id).await
    }
}
