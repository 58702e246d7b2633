//! A player's tokens, one for each device, and the codes that sign in another.

use uuid::Uuid;

use super::{Identity, Players, code_hash, new_code, new_token, token_hash};
use crate::{
    store::{PlayerKind, Tx},
    support::time::{MINUTE, Millis},
    wire::{Code, Device, Problem, Session, SignInCode},
};

const CODE_LIFE: Millis = 10 * MINUTE;
/// One more signs the oldest out.
const MOST_DEVICES: u32 = 100;

/// Half of a token's hash names it, and gives nothing away.
fn device_id(hash: &[u8]) -> Uuid {
    uuid::Builder::from_random_bytes(hash.first_chunk().copied().unwrap_or_default()).into_uuid()
}

impl Players {
    /// Adds a new token to the transaction, and commits it.
    pub(super) async fn sign_in_device(&self, mut tx: Tx, id: Uuid, device: Option<&str>) -> Result<Session, Problem> {
        let token = new_token();
        tx.keep_newest_tokens(id, MOST_DEVICES - 1).await?;
        tx.add_device(id, &token_hash(&token), device, self.store.now()).await?;
        self.commit_change(tx, id).await?;
        Ok(Session { player: self.identify(&token).await?.player.clone(), token, device_key: None })
    }

    pub(crate) async fn devices(&self, caller: &Identity) -> Result<Vec<Device>, Problem> {
        let devices = self.store.tokens(caller.player.id).await?.into_iter().map(|token| Device {
            id: device_id(&token.hash),
            user_agent: token.user_agent,
            current: token.hash == caller.token,
            signed_in_at: self.store.calendar().timestamp(token.created_at),
        });
        Ok(devices.collect())
    }

    pub(crate) async fn revoke_device(&self, player: Uuid, device: Uuid) -> Result<(), Problem> {
        let found = self.store.tokens(player).await?.into_iter().find(|token| device_id(&token.hash) == device);
        let token = found.ok_or_else(|| Code::NotFound.because(format!("you have no device {device}")))?;
        self.revoke_by_hash(player, &token.hash).await
    }

    pub(super) async fn revoke_by_hash(&self, player: Uuid, token: &[u8]) -> Result<(), Problem> {
        let (mut tx, _) = self.begin_change(player).await?;
        tx.revoke_token(player, token).await?;
        self.commit_change(tx, player).await
    }

    pub(crate) async fn new_sign_in_code(&self, caller: &Identity) -> Result<SignInCode, Problem> {
        if caller.kind == PlayerKind::Bot {
            return Err(Code::Forbidden.because("a bot's token comes only from its owner"));
        }
        let code = new_code();
        let expires_at = self.store.now() + CODE_LIFE;
        self.store.set_sign_in_code(caller.player.id, &code_hash(&code), expires_at).await?;
        Ok(SignInCode { code, expires_at: self.store.calendar().timestamp(expires_at) })
    }

    pub(super) async fn sign_in_by_code(&self, code: &str, device: Option<&str>) -> Result<Session, Problem> {
        let mut tx = self.store.begin().await?;
        let player = match tx.take_sign_in_code(&code_hash(code), self.store.now()).await? {
            None => tx.use_card(&code_hash(code), self.store.now()).await?,
            player => player,
        };
        let player = player.ok_or_else(|| Code::Unauthorized.because("the code is wrong, used or expired"))?;
        tx.touch_player(player, self.store.now()).await?;
        self.sign_in_device(tx, player, device).await
    }
}
