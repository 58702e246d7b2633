//! Making, listing and revoking the tokens that an account gives its programs.

use uuid::Uuid;

use super::{Identity, Players, check_not_banned, secret::new_scoped_token, token_hash, unknown_token};
use crate::{
    domain::names::checked_name,
    store::{Counted, PlayerKind, ScopedTokenRecord},
    wire::{Code, IssuedToken, NewScopedToken, Problem, ScopedToken},
};

const MOST_TOKENS: u32 = 50;

impl Players {
    pub(crate) async fn add_scoped_token(
        &self,
        caller: &Identity,
        new: &NewScopedToken,
    ) -> Result<IssuedToken, Problem> {
        // Only an account has a password, by which it can always come back to revoke one.
        if caller.kind != PlayerKind::Account {
            return Err(Code::Forbidden
                .because("only a person's account can make a token; POST /accounts makes one")
                .with_cause("token_needs_account"));
        }
        let no_name = || Code::BadRequest.because("a token needs a name").with_cause("name_missing");
        let name = checked_name(&new.name)?.ok_or_else(no_name)?.to_owned();
        let player = caller.player.id;
        let (_locked, mut tx) = self.limits.player_locks.begin(&self.store, &[player]).await?;
        // This node may not have heard of a new password or a deletion yet, which the new token would outlive.
        if !tx.has_token(player, &caller.token).await? {
            return Err(unknown_token());
        }
        tx.player_record(player).await?.as_ref().map(check_not_banned).transpose()?;
        if tx.count(Counted::ScopedTokens, player).await? >= MOST_TOKENS {
            return Err(Code::Forbidden
                .because(format!("you have {MOST_TOKENS} tokens: revoke one first"))
                .with_cause("too_many_tokens")
                .with_value("most", MOST_TOKENS));
        }
        let token = new_scoped_token();
        let created_at = self.store.now();
        let record = ScopedTokenRecord { id: Uuid::new_v4(), name, scope: new.scope, created_at, last_used_at: None };
        tx.add_scoped_token(player, &token_hash(&token), &record).await?;
        tx.commit().await?;
        Ok(IssuedToken { token, details: self.token_view(record) })
    }

    pub(crate) async fn scoped_tokens(&self, player: Uuid) -> Result<Vec<ScopedToken>, Problem> {
        Ok(self.store.scoped_tokens(player).await?.into_iter().map(|record| self.token_view(record)).collect())
    }

    pub(crate) async fn revoke_scoped_token(&self, player: Uuid, id: Uuid) -> Result<(), Problem> {
        let (mut tx, _) = self.begin_change(player).await?;
        if !tx.revoke_scoped_token(player, id).await? {
            return Err(Code::NotFound.because(format!("you have no token {id}")));
        }
        self.commit_change(tx, player).await
    }

    fn token_view(&self, record: ScopedTokenRecord) -> ScopedToken {
        let calendar = self.store.calendar();
        ScopedToken {
            id: record.id,
            name: record.name,
            scope: record.scope,
            created_at: calendar.timestamp(record.created_at),
            last_used_at: record.last_used_at.map(|at| calendar.timestamp(at)),
        }
    }
}
