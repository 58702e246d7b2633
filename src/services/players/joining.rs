//! Who may become a player. An invitation's use is counted under its lock, in the commit that makes the player.

use uuid::Uuid;

use super::{Players, code_hash, invitations::status_of, token_hash};
use crate::{
    store::{InvitationRecord, PlayerKind, Tx},
    support::time::{DAY, Millis},
    wire::{Code, InvitationCheck, InvitationStatus, NewGuest, Player, Problem, Session},
};

const SHORTEST_RETRY_KEY: usize = 16;
const RETRY_KEY_LIFE: Millis = DAY;

fn needs_invitation() -> Problem {
    Code::Forbidden
        .because("this site is for members, and a new player needs an invitation from its host")
        .with_cause("needs_invitation")
}

pub(super) fn registration_closed() -> Problem {
    Code::Forbidden.because("the host has closed registration").with_cause("registration_closed")
}

fn unknown_invitation() -> Problem {
    Code::Forbidden.because("the invitation is not known here").with_cause("invitation_unknown")
}

fn check_open(invitation: &InvitationRecord, now: Millis) -> Result<(), Problem> {
    let refusal = |detail: &str| Code::Forbidden.because(detail);
    match status_of(invitation, now) {
        InvitationStatus::Open => Ok(()),
        InvitationStatus::Expired => Err(refusal("the invitation has expired").with_cause("invitation_expired")),
        InvitationStatus::UsedUp => Err(refusal("the invitation is used up").with_cause("invitation_used_up")),
        InvitationStatus::Revoked => Err(refusal("the invitation was revoked").with_cause("invitation_revoked")),
    }
}

impl Players {
    async fn invitation_by_secret(&self, secret: &str) -> Result<InvitationRecord, Problem> {
        self.store.invitation(&code_hash(secret)).await?.ok_or_else(unknown_invitation)
    }

    pub(crate) async fn check_invitation(&self, secret: &str) -> Result<InvitationCheck, Problem> {
        Ok(InvitationCheck { status: status_of(&self.invitation_by_secret(secret).await?, self.store.now()) })
    }

    pub(crate) async fn join_as_guest(&self, new: &NewGuest, device: Option<&str>) -> Result<Session, Problem> {
        if new.retry_key.as_ref().is_some_and(|key| key.trim().chars().count() < SHORTEST_RETRY_KEY) {
            return Err(Code::BadRequest.because(format!("retry_key has at least {SHORTEST_RETRY_KEY} characters")));
        }
        match &new.invitation {
            Some(secret) => self.add_invited_guest(new, secret, device).await,
            None if self.settings.current().members_only => Err(needs_invitation()),
            None => self.add_guest(new.name.as_deref()).await,
        }
    }

    async fn add_invited_guest(&self, new: &NewGuest, secret: &str, device: Option<&str>) -> Result<Session, Problem> {
        let retry_key = new.retry_key.as_deref().map(token_hash);
        let id = self.invitation_by_secret(secret).await?.id;
        let guest = Player::guest(Uuid::new_v4(), self.guest_name(new.name.as_deref()).await?);

        let mut tx = self.store.begin().await?;
        let invitation = tx.lock_invitation(id).await?.ok_or_else(unknown_invitation)?;
        let now = self.store.now();
        if let Some(key) = &retry_key
            && let Some(earlier) = tx.guest_by_retry_key(id, key, now - RETRY_KEY_LIFE).await?
        {
            drop(tx);
            return self.sign_in_device(self.begin_change(earlier).await?.0, earlier, device).await;
        }
        check_open(&invitation, now)?;
        tx.add_player(&guest, PlayerKind::Guest, now).await?;
        tx.use_invitation(id, guest.id, retry_key.as_ref(), now).await?;
        self.sign_in_device(tx, guest.id, device).await
    }

    /// Refuses an account that may not be made, and gives the invitation that it will spend. A guest is a member
    /// already, and spends one only to get past closed registration.
    pub(super) async fn admit_account(
        &self,
        guest: Option<&Player>,
        secret: Option<&str>,
    ) -> Result<Option<Uuid>, Problem> {
        let settings = self.settings.current();
        if let Some(guest) = guest
            && (settings.registration || self.store.invited_at(guest.id).await?.is_some())
        {
            return Ok(None);
        }
        match secret {
            Some(secret) => {
                // It is checked again in the commit. A refusal here spares hashing the password.
                let invitation = self.invitation_by_secret(secret).await?;
                check_open(&invitation, self.store.now()).map(|()| Some(invitation.id))
            }
            None if settings.members_only && guest.is_none() => Err(needs_invitation()),
            None if settings.registration => Ok(None),
            None => Err(registration_closed()),
        }
    }

    pub(super) async fn spend_invitation(&self, tx: &mut Tx, id: Uuid, player: Uuid) -> Result<(), Problem> {
        let invitation = tx.lock_invitation(id).await?.ok_or_else(unknown_invitation)?;
        let now = self.store.now();
        check_open(&invitation, now)?;
        Ok(tx.use_invitation(id, player, None, now).await?)
    }
}
