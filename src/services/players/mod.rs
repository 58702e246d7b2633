//! Who is calling: guests, accounts and bots, and the tokens that act as them.

mod accounts;
mod audit_log;
mod blocks;
mod bot_accounts;
mod cookie;
mod devices;
mod directory;
mod erasure;
mod export;
mod grant;
mod identity;
mod invitations;
mod joining;
mod leaderboard;
mod membership;
mod moderation;
mod name;
mod password;
mod permits;
mod profiles;
mod pupils;
mod recovery;
mod renaming;
mod roles;
mod scoped_tokens;
mod scopes;
mod secret;
mod setup;

use std::{sync::Arc, time::Duration};

pub(crate) use cookie::{SignOutMarks, TokenCookie};
pub(crate) use identity::Identity;
pub(crate) use membership::{Access, ShownToken};
pub(crate) use name::check_name_lock;
pub(crate) use permits::PERMIT_LIFE;
pub(crate) use secret::{agent_token_hash, code_hash, looks_scoped, new_code, new_token, token_hash};
pub(crate) use setup::SETUP_LINK_MINUTES;
use uuid::Uuid;

pub(super) use self::name::name_key;
use self::{
    grant::Grant,
    identity::IdentityCache,
    name::{account_name, random_guest_name},
    password::Passwords,
};
use crate::{
    domain::names::checked_name,
    services::{
        limits::Limits,
        player_changes::{Changed, Follower, PlayerChanges},
        settings::Settings,
    },
    store::{Journal, PlayerKind, PlayerRecord, SecretHash, Store, Tx},
    support::background::BackgroundTasks,
    wire::{Code, Player, Problem, Session},
};

const CHECK_INTERRUPTIONS_EVERY: Duration = Duration::from_millis(500);

pub(crate) struct Players {
    store: Store,
    /// For checking tokens, which a player who is joining a game waits for.
    token_store: Store,
    limits: Arc<Limits>,
    settings: Arc<Settings>,
    identities: IdentityCache,
    passwords: Passwords,
    pub changes: Arc<PlayerChanges>,
}

impl Follower for Players {
    async fn on_player_changes(&self, changed: &Changed) -> Result<(), Problem> {
        if !changed.tokens.is_empty() {
            self.forget(|player| changed.tokens.contains(&player));
        }
        Ok(())
    }
}

fn name_taken(name: &str) -> Problem {
    Code::NameTaken.because(format!(
        "the name {name:?} belongs to an account, or looks like one that does: choose another, or sign in"
    ))
}

pub(super) fn no_player(id: Uuid) -> Problem {
    Code::NotFound.because(format!("there is no player {id}"))
}

fn unknown_token() -> Problem {
    Code::Unauthorized.because("the token is not known here")
}

fn check_not_banned(record: &PlayerRecord) -> Result<(), Problem> {
    if record.is_banned {
        Err(Code::Forbidden.because("the host has banned this player").with_cause("banned"))
    } else {
        Ok(())
    }
}

impl Players {
    pub(crate) fn new(store: Store, limits: Arc<Limits>, settings: Arc<Settings>) -> Players {
        Players {
            token_store: store.for_play(),
            store,
            limits,
            settings,
            identities: IdentityCache::default(),
            passwords: Passwords::new(),
            changes: Arc::default(),
        }
    }

    /// For the host's commands, which no limit binds.
    pub(crate) fn for_host(store: Store) -> Players {
        Players::new(store.clone(), Arc::new(Limits::none()), Arc::new(Settings::defaults(store)))
    }

    pub(crate) fn spawn_tasks(self: &Arc<Self>, journal: Arc<Journal>, tasks: &mut BackgroundTasks) {
        self.changes.subscribe("changed tokens", self.clone(), tasks);
        tasks.spawn("player changes", self.changes.clone().keep_polling(self.store.clone()));
        tasks.spawn("lost tokens", self.clone().keep_forgetting_after_interruptions(journal));
    }

    pub(crate) async fn record(&self, id: Uuid) -> Result<PlayerRecord, Problem> {
        self.store.player_record(id).await?.ok_or_else(|| no_player(id))
    }

    /// A guest may share a name with any other guest, but may not take an account's, or one that looks like it.
    async fn guest_name(&self, typed: Option<&str>) -> Result<String, Problem> {
        let Some(name) = checked_name(typed.unwrap_or_default())? else {
            return Ok(random_guest_name());
        };
        match self.store.looks_like_an_account(name).await? {
            true => Err(name_taken(name)),
            false => Ok(name.to_owned()),
        }
    }

    async fn add_guest(&self, name: Option<&str>) -> Result<Session, Problem> {
        let player = Player::guest(Uuid::new_v4(), self.guest_name(name).await?);
        let token = new_token();
        self.store.add_guest(player.clone(), token_hash(&token)).await?;
        let generation = self.identities.generation();
        self.identities.remember(player.clone(), PlayerKind::Guest, token_hash(&token), None, generation);
        Ok(Session { token, player, device_key: None })
    }

    /// Begins a change to a player, which [`Players::commit_change`] ends. A player who is leaving is refused.
    async fn begin_change(&self, id: Uuid) -> Result<(Tx, PlayerKind), Problem> {
        let mut tx = self.store.begin().await?;
        let kind = tx.touch_player(id, self.store.now()).await?.ok_or_else(|| no_player(id))?;
        if tx.has_departure(id).await? { Err(no_player(id)) } else { Ok((tx, kind)) }
    }

    async fn commit_change(&self, tx: Tx, id: Uuid) -> Result<(), Problem> {
        tx.commit().await?;
        self.forget(|player| player == id);
        self.changes.poll_now();
        Ok(())
    }

    /// For a socket that stays open: refuses a token that has been revoked since.
    pub(crate) async fn confirm(&self, identity: &mut Arc<Identity>) -> Result<(), Problem> {
        if identity.is_stale() {
            *identity = Box::pin(self.identify_by_hash(identity.token)).await?;
        }
        self.record_use(identity);
        Ok(())
    }

    /// Takes a token of any scope, so its callers must check that.
    async fn identify_by_hash(&self, token: SecretHash) -> Result<Arc<Identity>, Problem> {
        let identity = match self.identities.get(&token) {
            Some(identity) => identity,
            None => self.read_identity(token).await?,
        };
        self.record_use(&identity);
        Ok(identity)
    }

    async fn read_identity(&self, token: SecretHash) -> Result<Arc<Identity>, Problem> {
        let generation = self.identities.generation();
        let (owner, grant) = match self.token_store.token_owner(&token).await? {
            Some(owner) => (owner, None),
            None => {
                let found = self.token_store.scoped_token_with_owner(&token).await?;
                let (scoped, owner) = found.ok_or_else(unknown_token)?;
                (owner, Some(Grant::of(&scoped)))
            }
        };
        check_not_banned(&owner)?;
        Ok(self.identities.remember(owner.player, owner.kind, token, grant, generation))
    }

    fn record_use(&self, identity: &Identity) {
        if let Some(grant) = &identity.grant {
            grant.record_use(&self.store, identity.token);
        }
    }

    /// Has these players' tokens checked again. Call it after a change that sets their `changed_at`: other processes
    /// notice by themselves, within a second.
    pub(crate) fn forget(&self, is_changed: impl Fn(Uuid) -> bool) {
        self.identities.forget(is_changed);
    }

    /// After a failover or a restore, the newest players and tokens may be gone.
    async fn keep_forgetting_after_interruptions(self: Arc<Self>, journal: Arc<Journal>) {
        let mut known_interruptions = journal.interruptions();
        loop {
            tokio::time::sleep(CHECK_INTERRUPTIONS_EVERY).await;
            let interruptions = journal.interruptions();
            if std::mem::replace(&mut known_interruptions, interruptions) != interruptions {
                self.forget(|_| true);
            }
        }
    }
}
