//! Proof that a device has just given its account's password for one purpose. Any node can check it, and none stores it.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{Identity, Players, token_hash};
use crate::{
    support::time::{MINUTE, Millis},
    wire::{Code, Problem},
};

pub(crate) const PERMIT_LIFE: Millis = MINUTE;

impl Players {
    pub(crate) async fn permit(&self, caller: &Identity, password: &str, purpose: &str) -> Result<String, Problem> {
        self.admit_own_attempt(caller)?;
        self.confirm_password(caller.player.id, password).await?;
        self.permit_until(self.store.now() + PERMIT_LIFE, caller, purpose).await?.ok_or_else(needs_password)
    }

    pub(crate) async fn check_permit(&self, caller: &Identity, permit: &str, purpose: &str) -> Result<(), Problem> {
        let expires_at = permit.split_once('.').and_then(|(time, _)| time.parse::<Millis>().ok());
        let expires_at = expires_at.filter(|time| *time > self.store.now()).ok_or_else(needs_password)?;
        let expected = self.permit_until(expires_at, caller, purpose).await?.ok_or_else(needs_password)?;
        // Hashes are compared, so that the time taken says nothing of the permit.
        (token_hash(permit) == token_hash(&expected)).then_some(()).ok_or_else(needs_password)
    }

    /// Its key is the password's hash, whose salt only the database holds. None for a player with no password.
    async fn permit_until(&self, time: Millis, caller: &Identity, purpose: &str) -> Result<Option<String>, Problem> {
        let Some(key) = self.store.password_hash(caller.player.id).await? else { return Ok(None) };
        let signature = Sha256::digest(json!(["permit", time, caller.token, purpose, key]).to_string());
        Ok(Some(format!("{time}.{}", URL_SAFE_NO_PAD.encode(signature))))
    }
}

fn needs_password() -> Problem {
    Code::Forbidden.because("give your password again first: its permit is missing, or has expired")
}
