//! Who is calling: guests, their tokens, and moving to another device.

mod name;
mod secret;

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

pub(crate) use name::{checked_name, made_up_name};
use parking_lot::Mutex;
pub(crate) use secret::{code_hash, new_code, new_token, token_hash};
use uuid::Uuid;

use crate::{
    store::{Kind, SecretHash, Store, Tx},
    time::{Millis, SECOND, timestamp},
    wire::{Code, Player, Problem, Session, SignInCode},
};

const CODE_LIFE: Millis = 600 * SECOND;
/// When this many tokens are remembered, those not in use are forgotten.
const REMEMBERED_TOKENS: usize = 100_000;
const CHANGES_EVERY: Duration = Duration::from_millis(500);
/// Longer than a change can take from its timestamp to its commit.
const CHANGES_OVERLAP: Millis = 15 * SECOND;

/// A token that was good when it was last checked.
pub(crate) struct Identity {
    pub player: Player,
    pub kind: Kind,
    pub token: SecretHash,
    /// The player has changed since, so the token must be checked again.
    is_stale: AtomicBool,
}

pub(crate) struct Players {
    store: Store,
    known: Mutex<HashMap<SecretHash, Arc<Identity>>>,
}

fn name_or_made_up(typed: Option<&str>) -> Result<String, Problem> {
    let name = checked_name(typed.unwrap_or_default()).map_err(|cause| Code::BadRequest.because(cause))?;
    Ok(name.map_or_else(made_up_name, str::to_owned))
}

impl Players {
    pub(crate) fn new(store: Store) -> Players {
        Players { store, known: Mutex::default() }
    }

    pub(crate) async fn add_guest(&self, name: Option<&str>) -> Result<Session, Problem> {
        let player = Player { id: Uuid::new_v4(), name: name_or_made_up(name)? };
        let mut tx = self.store.begin().await?;
        tx.add_player(&player, Kind::Guest, self.store.now()).await?;
        let token = self.issue_token(tx, player.id).await?;
        self.remember(player.clone(), Kind::Guest, token_hash(&token));
        Ok(Session { token, player })
    }

    /// Adds a new token to the transaction, and commits it.
    pub(crate) async fn issue_token(&self, mut tx: Tx, player: Uuid) -> Result<String, Problem> {
        let token = new_token();
        tx.add_token(player, &token_hash(&token), self.store.now()).await?;
        tx.commit().await?;
        Ok(token)
    }

    pub(crate) async fn identify(&self, token: &str) -> Result<Arc<Identity>, Problem> {
        self.identify_by_hash(token_hash(token)).await
    }

    /// For a socket that stays open: refuses a token that has been revoked since.
    pub(crate) async fn confirm(&self, identity: &mut Arc<Identity>) -> Result<(), Problem> {
        if identity.is_stale.load(Relaxed) {
            *identity = Box::pin(self.identify_by_hash(identity.token)).await?;
        }
        Ok(())
    }

    async fn identify_by_hash(&self, token: SecretHash) -> Result<Arc<Identity>, Problem> {
        if let Some(identity) = self.known.lock().get(&token) {
            return Ok(identity.clone());
        }
        let owner = self.store.token_owner(&token).await?;
        let (player, kind) = owner.ok_or_else(|| Code::Unauthorized.because("the token is not known here"))?;
        Ok(self.remember(player, kind, token))
    }

    fn remember(&self, player: Player, kind: Kind, token: SecretHash) -> Arc<Identity> {
        let mut known = self.known.lock();
        if known.len() >= REMEMBERED_TOKENS && known.len() == known.capacity() {
            known.retain(|_, identity| Arc::strong_count(identity) > 1);
        }
        known.entry(token).or_insert_with(|| Arc::new(Identity { player, kind, token, is_stale: false.into() })).clone()
    }

    /// Has these players' tokens checked again. Call it after a change that sets their `changed_at`: other processes
    /// notice by themselves, within a second.
    pub(crate) fn forget(&self, is_changed: impl Fn(Uuid) -> bool) {
        let mut known = self.known.lock();
        let changed = known.extract_if(|_, identity| is_changed(identity.player.id));
        changed.for_each(|(_, identity)| identity.is_stale.store(true, Relaxed));
    }

    /// Runs until it is dropped.
    pub(crate) async fn follow_changes(&self) {
        let mut checked_at = self.store.now();
        loop {
            tokio::time::sleep(CHANGES_EVERY).await;
            let now = self.store.now();
            let Ok(changed) = self.store.players_changed_since(checked_at - CHANGES_OVERLAP).await else { continue };
            if !changed.is_empty() {
                self.forget(|player| changed.contains(&player));
            }
            checked_at = now;
        }
    }

    pub(crate) async fn rename(&self, id: Uuid, name: Option<&str>) -> Result<Player, Problem> {
        let player = Player { id, name: name_or_made_up(name)? };
        self.store.rename(&player).await?;
        self.forget(|player| player == id);
        Ok(player)
    }

    pub(crate) async fn new_sign_in_code(&self, player: Uuid) -> Result<SignInCode, Problem> {
        let (code, expires_at) = (new_code(), self.store.now() + CODE_LIFE);
        self.store.set_sign_in_code(player, &code_hash(&code), expires_at).await?;
        Ok(SignInCode { code, expires_at: timestamp(expires_at) })
    }

    pub(crate) async fn sign_in_by_code(&self, code: &str) -> Result<Session, Problem> {
        let mut tx = self.store.begin().await?;
        let player = tx.take_sign_in_code(&code_hash(code), self.store.now()).await?;
        let player = player.ok_or_else(|| Code::Unauthorized.because("the code is wrong, used or expired"))?;
        let token = self.issue_token(tx, player).await?;
        Ok(Session { player: self.identify(&token).await?.player.clone(), token })
    }
}
