//! An account has no e-mail, so a code that its owner has written down replaces a forgotten password.

use uuid::Uuid;

use super::{Identity, Players, check_not_banned, code_hash, name_key, password::device_key, secret::new_long_code};
use crate::{
    services::limits::AttemptSource,
    support::net::Address,
    wire::{Code, Problem, Recovery, RecoveryCode, RecoveryStatus, Session},
};

fn wrong_code() -> Problem {
    Code::Unauthorized
        .because("the name or the recovery code is wrong, or the code has been used")
        .with_cause("wrong_recovery_code")
}

impl Players {
    pub(crate) async fn recovery_status(&self, player: Uuid) -> Result<RecoveryStatus, Problem> {
        let created_at = self.store.recovery_code_created_at(player).await?;
        Ok(RecoveryStatus { created_at: created_at.map(|time| self.store.calendar().timestamp(time)) })
    }

    /// It needs the password, or else whoever borrowed a device could take the account for good.
    pub(crate) async fn new_recovery_code(&self, caller: &Identity, password: &str) -> Result<RecoveryCode, Problem> {
        self.admit_own_attempt(caller)?;
        let credentials = self.confirm_password(caller.player.id, password).await?;
        let code = new_long_code();
        let mut tx = self.begin_as_confirmed(&credentials).await?;
        tx.set_recovery_code(credentials.player, &code_hash(&code), self.store.now()).await?;
        tx.commit().await?;
        Ok(RecoveryCode { code })
    }

    /// Sets the password, and signs every other device out.
    pub(crate) async fn recover(
        &self,
        recovery: &Recovery,
        address: Address,
        device: Option<&str>,
    ) -> Result<Session, Problem> {
        let id = self.store.login(&name_key(&recovery.name)).await?.ok_or_else(wrong_code)?.player;
        self.limits.password_attempts.admit(&(id, AttemptSource::Recovery(address)))?;
        let code = code_hash(&recovery.code);
        // A wrong guess must cost neither a password's hash nor a write.
        if !self.store.has_recovery_code(id, &code).await? {
            return Err(wrong_code());
        }
        check_not_banned(&self.record(id).await?)?;
        let password_hash = self.passwords.hash(&recovery.new_password).await?;
        let (mut tx, _) = self.begin_change(id).await?;
        if !tx.take_recovery_code(id, &code).await? {
            return Err(wrong_code());
        }
        tx.set_password(id, &password_hash).await?;
        tx.revoke_tokens(id, None).await?;
        let session = self.sign_in_device(tx, id, device).await?;
        Ok(Session { device_key: Some(device_key(&password_hash)), ..session })
    }
}
