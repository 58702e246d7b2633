//! Registering, and everything that needs a password.

use uuid::Uuid;

use super::{
    Identity, Players, account_name, check_name_lock, name_key, name_taken, password::device_key,
    pupils::release_pupil, token_hash,
};
use crate::{
    services::limits::AttemptSource,
    store::{Login, PlayerKind, Tx},
    support::net::Address,
    wire::{Code, DeviceKey, PasswordChange, Player, Problem, Registration, Session, SignIn},
};

/// What a password is checked against.
pub(super) struct Credentials {
    pub player: Uuid,
    pub password_hash: String,
}

impl Credentials {
    fn knows_device(&self, key: Option<&str>) -> bool {
        // Hashes are compared, so that the time taken says nothing of the key.
        key.is_some_and(|key| token_hash(key) == token_hash(&device_key(&self.password_hash)))
    }
}

fn wrong_sign_in() -> Problem {
    Code::Unauthorized.because("the name or the password is wrong").with_cause("wrong_sign_in")
}

/// Not `unauthorized`, which tells a client that its token is no good.
fn wrong_password() -> Problem {
    Code::Forbidden.because("the password is wrong").with_cause("wrong_password")
}

impl Players {
    /// A guest keeps their id, and so their games, and loses their tokens.
    pub(crate) async fn register(
        &self,
        guest: Option<&Player>,
        Registration { name, password, invitation }: &Registration,
        address: Address,
        device: Option<&str>,
    ) -> Result<Session, Problem> {
        let invitation = self.admit_account(guest, invitation.as_deref()).await?;
        self.limits.registrations.admit(&address)?;
        let (mut tx, Credentials { player, password_hash }) = self.begin_account(guest, name, password).await?;
        if let Some(invitation) = invitation {
            self.spend_invitation(&mut tx, invitation, player).await?;
        }
        let session = self.sign_in_device(tx, player, device).await?;
        Ok(Session { device_key: Some(device_key(&password_hash)), ..session })
    }

    pub(super) fn admit_registration(&self, address: Address) -> Result<(), Problem> {
        if !self.settings.current().registration {
            return Err(super::joining::registration_closed());
        }
        self.limits.registrations.admit(&address)
    }

    pub(super) async fn begin_account(
        &self,
        guest: Option<&Player>,
        name: &str,
        password: &str,
    ) -> Result<(Tx, Credentials), Problem> {
        let (name, key) = account_name(name)?;
        let password_hash = self.passwords.hash(password).await?;
        let (mut tx, player) = match guest {
            Some(guest) => {
                let (mut tx, kind) = self.begin_change(guest.id).await?;
                if matches!(kind, PlayerKind::Account | PlayerKind::Bot) {
                    return Err(Code::Forbidden
                        .because("this token is an account's already: send none to make another")
                        .with_cause("has_account"));
                }
                check_name_lock(&mut tx, guest.id, name).await?;
                if kind == PlayerKind::Pupil {
                    release_pupil(&mut tx, guest.id, self.store.now()).await?;
                }
                tx.set_player(guest.id, name, PlayerKind::Account, self.store.now()).await?;
                tx.revoke_tokens(guest.id, None).await?;
                (tx, guest.id)
            }
            None => {
                let new = Player::guest(Uuid::new_v4(), name.to_owned());
                let mut tx = self.store.begin().await?;
                tx.add_player(&new, PlayerKind::Account, self.store.now()).await?;
                (tx, new.id)
            }
        };
        match tx.add_account(&Login { player, password_hash: Some(password_hash.clone()) }, &key, None).await? {
            true => Ok((tx, Credentials { player, password_hash })),
            false => Err(name_taken(name)),
        }
    }

    pub(crate) async fn sign_in(
        &self,
        proof: SignIn,
        address: Address,
        device: Option<&str>,
    ) -> Result<Session, Problem> {
        match (proof.code, proof.name, proof.password) {
            // A code has 50 bits, so the limit on requests is enough, and no guesser can spoil a class's cards.
            (Some(code), None, None) => self.sign_in_by_code(&code, device).await,
            (None, Some(name), Some(password)) => {
                let credentials = self.credentials_by_name(&name).await?;
                self.admit_attempt(&credentials, address, proof.device_key.as_deref())?;
                self.sign_in_by_password(&credentials, &password, device).await
            }
            _ => Err(Code::BadRequest.because("send either code, or name and password")),
        }
    }

    /// Attempts are counted for each account apart, so one guesser can't lock out a class that shares their address. A
    /// device that has signed in before has a count of its own, so nobody can lock out the owner.
    fn admit_attempt(&self, account: &Credentials, address: Address, device_key: Option<&str>) -> Result<(), Problem> {
        if account.knows_device(device_key) {
            return self.limits.password_attempts.admit(&(account.player, AttemptSource::KnownDevice));
        }
        self.limits.password_attempts.admit(&(account.player, AttemptSource::NewDevice(address)))?;
        self.limits.new_device_attempts.admit(&account.player)?;
        // Last, so that attempts which were refused above use up nothing that the class needs.
        self.limits.sign_ins.admit(&address)
    }

    pub(super) fn admit_own_attempt(&self, caller: &Identity) -> Result<(), Problem> {
        self.limits.password_attempts.admit(&(caller.player.id, AttemptSource::SignedIn(caller.token)))
    }

    /// The id of the person's account that has this name.
    pub(crate) async fn person_named(&self, name: &str) -> Result<Option<Uuid>, Problem> {
        let login = self.store.login(&name_key(name)).await?;
        Ok(login.filter(|login| login.password_hash.is_some()).map(|login| login.player))
    }

    async fn credentials_by_name(&self, name: &str) -> Result<Credentials, Problem> {
        let login = self.store.login(&name_key(name)).await?.ok_or_else(wrong_sign_in)?;
        Ok(Credentials { player: login.player, password_hash: login.password_hash.ok_or_else(wrong_sign_in)? })
    }

    async fn sign_in_by_password(
        &self,
        credentials: &Credentials,
        password: &str,
        device: Option<&str>,
    ) -> Result<Session, Problem> {
        if !self.passwords.matches(password, &credentials.password_hash).await? {
            return Err(wrong_sign_in());
        }
        super::check_not_banned(&self.record(credentials.player).await?)?;
        let tx = self.begin_with_password(credentials).await?.ok_or_else(wrong_sign_in)?;
        let session = self.sign_in_device(tx, credentials.player, device).await?;
        Ok(Session { device_key: Some(device_key(&credentials.password_hash)), ..session })
    }

    /// For a caller who is signed in, and is about to do what needs the password.
    pub(super) async fn confirm_password(&self, player: Uuid, password: &str) -> Result<Credentials, Problem> {
        let hash = self.store.password_hash(player).await?;
        let password_hash = hash.ok_or_else(|| Code::Forbidden.because("only a person's account has a password"))?;
        match self.passwords.matches(password, &password_hash).await? {
            true => Ok(Credentials { player, password_hash }),
            false => Err(wrong_password()),
        }
    }

    /// Signs every other device out. The answer is this device's new key.
    pub(crate) async fn change_password(
        &self,
        caller: &Identity,
        change: &PasswordChange,
    ) -> Result<DeviceKey, Problem> {
        self.admit_own_attempt(caller)?;
        let credentials = self.confirm_password(caller.player.id, &change.password).await?;
        let hash = self.passwords.hash(&change.new_password).await?;
        let mut tx = self.begin_as_confirmed(&credentials).await?;
        tx.set_password(credentials.player, &hash).await?;
        tx.revoke_tokens(credentials.player, Some(&caller.token)).await?;
        self.commit_change(tx, credentials.player).await?;
        Ok(DeviceKey { device_key: device_key(&hash) })
    }

    /// Begins a change that [`Players::confirm_password`] has allowed.
    pub(super) async fn begin_as_confirmed(&self, credentials: &Credentials) -> Result<Tx, Problem> {
        self.begin_with_password(credentials).await?.ok_or_else(wrong_password)
    }

    /// None if the password was changed while it was being checked.
    async fn begin_with_password(&self, credentials: &Credentials) -> Result<Option<Tx>, Problem> {
        let (mut tx, _) = self.begin_change(credentials.player).await?;
        Ok(tx.has_password(credentials.player, &credentials.password_hash).await?.then_some(tx))
    }
}
