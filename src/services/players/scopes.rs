//! What a token's scope allows. A token from a sign-in has none, and may do all that its player may.

use std::sync::Arc;

use uuid::Uuid;

use super::{Identity, Players, token_hash};
use crate::wire::{Code, Problem, Scope};

impl Identity {
    pub(crate) fn scope(&self) -> Option<Scope> {
        self.grant.as_ref().map(|grant| grant.scope)
    }

    pub(crate) fn can_play(&self) -> bool {
        self.scope().is_none_or(|scope| scope.includes(Scope::Play))
    }

    /// What its requests are counted under. A runaway program must not keep its owner from revoking its token.
    pub(crate) fn rate_key(&self) -> Uuid {
        self.grant.as_ref().map_or(self.player.id, |grant| grant.id)
    }

    pub(crate) fn require(&self, needed: Scope) -> Result<(), Problem> {
        self.require_one_of(&[needed])
    }

    /// Refuses every scoped token.
    pub(crate) fn require_sign_in(&self) -> Result<(), Problem> {
        self.require_one_of(&[])
    }

    fn require_one_of(&self, needed: &[Scope]) -> Result<(), Problem> {
        match self.scope() {
            Some(scope) if !needed.iter().any(|needed| scope.includes(*needed)) => Err(out_of_scope(scope, needed)),
            _ => Ok(()),
        }
    }
}

fn out_of_scope(scope: Scope, needed: &[Scope]) -> Problem {
    let scope = scope.name();
    let needed = Vec::from_iter(needed.iter().map(|needed| needed.name()));
    let refusal = match needed.is_empty() {
        true => Code::Forbidden
            .because(format!("this token has the scope {scope}, and no scope allows this: it needs a sign-in"))
            .with_cause("needs_sign_in"),
        false => Code::Forbidden
            .because(format!("this token has the scope {scope}, and this needs the scope {}", needed.join(" or ")))
            .with_cause("needs_scope")
            .with_value("needed", needed.join(",")),
    };
    refusal.with_value("scope", scope)
}

impl Players {
    /// Refuses every scoped token.
    pub(crate) async fn identify(&self, token: &str) -> Result<Arc<Identity>, Problem> {
        self.identify_for_one_of(token, &[]).await
    }

    pub(crate) async fn identify_for(&self, token: &str, needed: Scope) -> Result<Arc<Identity>, Problem> {
        self.identify_for_one_of(token, &[needed]).await
    }

    pub(crate) async fn identify_for_one_of(&self, token: &str, needed: &[Scope]) -> Result<Arc<Identity>, Problem> {
        let identity = self.identify_by_hash(token_hash(token)).await?;
        identity.require_one_of(needed)?;
        Ok(identity)
    }
}
