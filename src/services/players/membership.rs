//! Who may see a closed site: whoever holds a good token. And who may organise.

use std::{future::pending, sync::Arc, time::Duration};

use futures_util::future::BoxFuture;

use super::{Identity, Players, token_hash};
use crate::{
    store::{PlayerKind, SecretHash},
    wire::{Code, Organisers, Problem, Scope},
};

/// While the database is down, nobody who was let in is put out.
const CHECK_AGAIN_AFTER: Duration = Duration::from_secs(1);

/// The token that a visitor has shown, if any. It is checked only while the site is closed.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShownToken(Option<SecretHash>);

impl ShownToken {
    pub(crate) fn of(token: Option<&str>) -> ShownToken {
        ShownToken(token.map(token_hash))
    }

    pub(crate) fn hashed(hash: Option<SecretHash>) -> ShownToken {
        ShownToken(hash)
    }

    pub(crate) fn or(self, other: ShownToken) -> ShownToken {
        ShownToken(self.0.or(other.0))
    }
}

/// A visitor's permission to watch. The default one never ends.
#[derive(Default)]
pub(crate) struct Access(Option<BoxFuture<'static, Problem>>);

impl Access {
    /// Resolves with the refusal that ends it. Safe to cancel, but not to await again after that.
    pub(crate) async fn ended(&mut self) -> Problem {
        let Some(ending) = &mut self.0 else { return pending().await };
        ending.await
    }

    /// Gives up `work` if the access ends first.
    pub(crate) async fn unless_ended<T>(mut self, work: impl Future<Output = T>) -> Result<T, Problem> {
        tokio::select! {
            biased;
            done = work => Ok(done),
            refusal = self.ended() => Err(refusal),
        }
    }
}

fn members_only() -> Problem {
    Code::Unauthorized.because("this site is for members: it needs a member's token").with_cause("members_only")
}

impl Players {
    /// Refuses an outsider. On an open site it reads nothing.
    pub(crate) async fn check_visitor(&self, token: ShownToken) -> Result<(), Problem> {
        if self.settings.current().members_only {
            self.member_of_any_scope(token).await?;
        }
        Ok(())
    }

    /// For one who stays to watch.
    pub(crate) async fn admit_visitor(self: &Arc<Self>, token: ShownToken) -> Result<Access, Problem> {
        self.check_visitor(token).await?;
        Ok(Access(Some(Box::pin(self.clone().until_shut_out(token)))))
    }

    /// For one who stays with a token that has been checked. It ends when a scoped token is revoked, on any site.
    pub(crate) fn access_of(self: &Arc<Self>, identity: &Arc<Identity>) -> Access {
        match identity.scope() {
            Some(_) => Access(Some(Box::pin(self.clone().until_revoked(identity.clone())))),
            None => Access::default(),
        }
    }

    async fn until_revoked(self: Arc<Self>, mut identity: Arc<Identity>) -> Problem {
        loop {
            identity.changed().await;
            match self.confirm(&mut identity).await {
                Ok(()) => {}
                Err(problem) if problem.code == Code::Unavailable => tokio::time::sleep(CHECK_AGAIN_AFTER).await,
                Err(problem) => return problem,
            }
        }
    }

    /// A member whose token lets an agent play on a closed site.
    pub(crate) async fn member(&self, token: ShownToken) -> Result<Arc<Identity>, Problem> {
        let identity = self.member_of_any_scope(token).await?;
        identity.require(Scope::Play)?;
        Ok(identity)
    }

    async fn member_of_any_scope(&self, ShownToken(token): ShownToken) -> Result<Arc<Identity>, Problem> {
        self.identify_by_hash(token.ok_or_else(members_only)?).await.map_err(|problem| match problem.code {
            Code::Unauthorized => members_only(),
            Code::Forbidden => Code::Forbidden
                .because("this site is for members, and the host has banned this player")
                .with_cause("member_banned"),
            _ => problem,
        })
    }

    async fn until_shut_out(self: Arc<Self>, token: ShownToken) -> Problem {
        loop {
            self.settings.wait_until(|settings| settings.members_only).await;
            // Boxed, so that an idle socket doesn't hold the memory that a read needs.
            match Box::pin(self.member_of_any_scope(token)).await {
                Ok(identity) => identity.changed().await,
                Err(problem) if problem.code == Code::Unavailable => tokio::time::sleep(CHECK_AGAIN_AFTER).await,
                Err(problem) => return problem,
            }
        }
    }

    /// For making a tournament or a class. Running one that exists needs no permission.
    pub(crate) async fn check_may_organise(&self, caller: &Identity) -> Result<(), Problem> {
        match self.settings.current().organisers {
            Organisers::Accounts if !matches!(caller.kind, PlayerKind::Account | PlayerKind::Bot) => {
                Err(Code::Forbidden
                    .because("on this site, making a tournament or a class needs an account")
                    .with_cause("organiser_needs_account"))
            }
            Organisers::Appointed if self.store.role_of(caller.player.id).await?.is_none() => Err(Code::Forbidden
                .because("on this site, only those whom the host has appointed may make a tournament or a class")
                .with_cause("organiser_not_appointed")),
            _ => Ok(()),
        }
    }
}
