//! Registering, and everything that needs a password.

use uuid::Uuid;

use super::{Identity, Players, account_name, bad_name, name_key, name_taken, password::device_key, token_hash};
use crate::{
    store::{Login, PlayerKind, Tx},
    wire::{Code, Player, Problem, Session},
};

/// An account that someone says is theirs. The caller throttles between finding it and trying a password on it.
pub(crate) struct Claim {
    pub player: Uuid,
    password_hash: String,
}

impl Claim {
    pub(crate) fn knows_device(&self, key: Option<&str>) -> bool {
        // Hashes are compared, so that the time taken says nothing of the key.
        key.is_some_and(|key| token_hash(key) == token_hash(&device_key(&self.password_hash)))
    }
}

fn wrong_sign_in() -> Problem {
    Code::Unauthorized.because("the name or the password is wrong")
}

/// Not `unauthorized`, which tells a client that its token is no good.
fn wrong_password() -> Problem {
    Code::Forbidden.because("the password is wrong")
}

impl Players {
    /// A guest keeps their id, and so their games, and loses their tokens.
    pub(crate) async fn register(
        &self,
        guest: Option<&Player>,
        name: &str,
        password: &str,
        device: Option<&str>,
    ) -> Result<Session, Problem> {
        let (tx, Claim { player, password_hash }) = self.begin_account(guest, name, password).await?;
        let session = self.sign_in_device(tx, player, device).await?;
        Ok(Session { device_key: Some(device_key(&password_hash)), ..session })
    }

    pub(super) async fn begin_account(
        &self,
        guest: Option<&Player>,
        name: &str,
        password: &str,
    ) -> Result<(Tx, Claim), Problem> {
        let (name, key) = account_name(name).map_err(bad_name)?;
        let password_hash = self.passwords.hash(password).await?;
        let (mut tx, player) = match guest {
            Some(guest) => {
                let (mut tx, kind) = self.begin_change(guest.id).await?;
                if matches!(kind, PlayerKind::Account | PlayerKind::Bot) {
                    return Err(
                        Code::Forbidden.because("this token is an account's already: send none to make another")
                    );
                }
                // Otherwise whoever glimpsed a card could take its place for good, under any name.
                if kind == PlayerKind::Pupil && tx.has_card_in_play(guest.id).await? {
                    return Err(
                        Code::Forbidden.because("a pupil can make an account once the class's tournament is over")
                    );
                }
                tx.set_player(guest.id, name, PlayerKind::Account).await?;
                tx.revoke_tokens(guest.id, None).await?;
                (tx, guest.id)
            }
            None => {
                let (mut tx, new) = (self.store.begin().await?, Player::guest(Uuid::new_v4(), name.to_owned()));
                tx.add_player(&new, PlayerKind::Account, self.store.now()).await?;
                (tx, new.id)
            }
        };
        match tx.add_account(&Login { player, password_hash: Some(password_hash.clone()) }, &key, None).await? {
            true => Ok((tx, Claim { player, password_hash })),
            false => Err(name_taken(name)),
        }
    }

    pub(crate) async fn claim_by_name(&self, name: &str) -> Result<Claim, Problem> {
        let login = self.store.login(&name_key(name)).await?.ok_or_else(wrong_sign_in)?;
        Ok(Claim { player: login.player, password_hash: login.password_hash.ok_or_else(wrong_sign_in)? })
    }

    pub(crate) async fn sign_in(
        &self,
        claim: &Claim,
        password: &str,
        device: Option<&str>,
    ) -> Result<Session, Problem> {
        if !self.passwords.matches(password, &claim.password_hash).await? {
            return Err(wrong_sign_in());
        }
        super::check_not_banned(&self.record(claim.player).await?)?;
        let tx = self.begin_with_password(claim).await?.ok_or_else(wrong_sign_in)?;
        let session = self.sign_in_device(tx, claim.player, device).await?;
        Ok(Session { device_key: Some(device_key(&claim.password_hash)), ..session })
    }

    /// For a caller who is signed in, and is about to do something grave.
    pub(super) async fn confirm_password(&self, player: Uuid, password: &str) -> Result<Claim, Problem> {
        let hash = self.store.password_hash(player).await?;
        let password_hash = hash.ok_or_else(|| Code::Forbidden.because("only a person's account has a password"))?;
        match self.passwords.matches(password, &password_hash).await? {
            true => Ok(Claim { player, password_hash }),
            false => Err(wrong_password()),
        }
    }

    /// Signs every other device out. The answer is this device's new key.
    pub(crate) async fn change_password(&self, caller: &Identity, old: &str, new: &str) -> Result<String, Problem> {
        let claim = self.confirm_password(caller.player.id, old).await?;
        let hash = self.passwords.hash(new).await?;
        let mut tx = self.begin_with_password(&claim).await?.ok_or_else(wrong_password)?;
        tx.set_password(claim.player, &hash).await?;
        tx.revoke_tokens(claim.player, Some(&caller.token)).await?;
        self.commit_change(tx, claim.player).await?;
        Ok(device_key(&hash))
    }

    /// None if the password was changed while it was being checked.
    async fn begin_with_password(&self, claim: &Claim) -> Result<Option<Tx>, Problem> {
        let (mut tx, _) = self.begin_change(claim.player).await?;
        Ok(tx.has_password(claim.player, &claim.password_hash).await?.then_some(tx))
    }
}
