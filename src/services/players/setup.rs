//! The link that makes the first administrator.

use serde_json::json;
use uuid::Uuid;

use super::{Identity, Players, accounts::Credentials, password::device_key, secret::new_setup_secret, token_hash};
use crate::{
    domain::staff::Actor,
    store::{PlayerKind, SecretHash, StoreError, Tx},
    support::time::{MINUTE, Millis},
    wire::{AuditAction, Code, FirstAdministrator, Problem, Session, StaffRole},
};

pub(crate) const SETUP_LINK_MINUTES: Millis = 30;

fn link_is_over() -> Problem {
    Code::Forbidden
        .because("the set-up link is wrong, used or expired; a server with no administrator prints one as it starts")
        .with_cause("setup_link_over")
}

impl Players {
    /// The secret of a new link, or none if there is an administrator.
    pub(crate) async fn new_setup_secret(&self) -> Result<Option<String>, StoreError> {
        let mut tx = self.store.begin().await?;
        tx.lock_roles().await?;
        if !tx.some_administrators().await?.is_empty() {
            return Ok(None);
        }
        let secret = new_setup_secret();
        let now = self.store.now();
        tx.add_setup_link(&token_hash(&secret), now, now + SETUP_LINK_MINUTES * MINUTE).await?;
        tx.commit().await?;
        Ok(Some(secret))
    }

    /// Gives a session if it has made an account. The link stands in for open registration and for an invitation.
    pub(crate) async fn use_setup_link(
        &self,
        caller: Option<&Identity>,
        asked: &FirstAdministrator,
        device: Option<&str>,
    ) -> Result<Option<Session>, Problem> {
        let secret = token_hash(&asked.secret);
        // A wrong guess must cost neither a password's hash nor a write.
        if !self.store.has_setup_link(&secret).await? {
            return Err(link_is_over());
        }
        match (&asked.name, &asked.password, caller) {
            _ if asked.check_only => Ok(None),
            (Some(name), Some(password), _) => {
                let guest = caller.map(|guest| &guest.player);
                let (mut tx, Credentials { player, password_hash }) = self.begin_account(guest, name, password).await?;
                self.appoint_by_link(&mut tx, player, &secret).await?;
                let session = self.sign_in_device(tx, player, device).await?;
                Ok(Some(Session { device_key: Some(device_key(&password_hash)), ..session }))
            }
            (None, None, Some(Identity { player, kind: PlayerKind::Account, .. })) => {
                let (mut tx, _) = self.begin_change(player.id).await?;
                self.appoint_by_link(&mut tx, player.id, &secret).await?;
                self.commit_change(tx, player.id).await.map(|()| None)
            }
            _ => Err(Code::BadRequest.because("send name and password, or the token of a person's account")),
        }
    }

    async fn appoint_by_link(&self, tx: &mut Tx, player: Uuid, secret: &SecretHash) -> Result<(), Problem> {
        let now = self.store.now();
        tx.lock_roles().await?;
        if !tx.has_setup_link(secret, now).await? {
            return Err(link_is_over());
        }
        let role = StaffRole::Administrator;
        tx.end_setup_links().await?;
        tx.set_role(player, Some(role), now).await?;
        let details = json!({"role": role, "by_setup_link": true});
        Ok(tx.audit(Actor { player: Some(player), role }, AuditAction::SetRole, Some(player), details, now).await?)
    }
}
