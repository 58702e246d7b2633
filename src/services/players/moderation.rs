//! What the host does to players, from the command line. Running servers notice within a second.

use super::{Players, name_key, secret::new_long_code};
use crate::{
    store::{PlayerKind, PlayerRecord, StoreError},
    wire::{Code, Problem},
};

const MOST_FOUND: u32 = 200;

fn random_password() -> String {
    new_long_code().to_lowercase()
}

impl Players {
    /// `who` is an account's name, or any player's id.
    pub(crate) async fn find(&self, who: &str) -> Result<PlayerRecord, Problem> {
        let unknown = || Code::NotFound.because(format!("there is no account named {who:?}; a guest goes by their id"));
        match who.trim().parse() {
            Ok(id) => self.record(id).await,
            Err(_) => self.record(self.store.login(&name_key(who)).await?.ok_or_else(unknown)?.player).await,
        }
    }

    /// The newest players whose names hold this text.
    pub(crate) async fn named_like(&self, text: &str) -> Result<Vec<PlayerRecord>, StoreError> {
        self.store.players_named_like(text.trim(), MOST_FOUND).await
    }

    /// Gives its password.
    pub(crate) async fn add_account(&self, name: &str) -> Result<String, Problem> {
        let password = random_password();
        self.begin_account(None, name, &password).await?.0.commit().await?;
        Ok(password)
    }

    /// Signs every device out, and gives the new password. The recovery code goes too, since a thief may have made it.
    pub(crate) async fn reset_password(
        &self,
        PlayerRecord { player, kind, .. }: &PlayerRecord,
    ) -> Result<String, Problem> {
        if *kind != PlayerKind::Account {
            return Err(Code::BadRequest.because(format!("{} is a {}, and has no password", player.name, kind.name())));
        }
        let password = random_password();
        let hash = self.passwords.hash(&password).await?;
        let (mut tx, _) = self.begin_change(player.id).await?;
        tx.set_password(player.id, &hash).await?;
        tx.revoke_tokens(player.id, None).await?;
        tx.delete_recovery_code(player.id).await?;
        self.commit_change(tx, player.id).await?;
        Ok(password)
    }

    /// An account's bots share its ban.
    pub(crate) async fn set_ban(
        &self,
        PlayerRecord { player, .. }: &PlayerRecord,
        is_banned: bool,
    ) -> Result<(), Problem> {
        let bots = self.store.bots_of(player.id).await?;
        for id in [player.id].into_iter().chain(bots.iter().map(|bot| bot.player.id)) {
            let (mut tx, _) = self.begin_change(id).await?;
            tx.set_ban(id, is_banned, self.store.now()).await?;
            self.commit_change(tx, id).await?;
        }
        Ok(())
    }
}
