//! Accounts that programs play. Each has one token, which its owner can replace or revoke.

use uuid::Uuid;

use super::{Identity, Players, account_name, check_not_banned, name_taken};
use crate::{
    store::{Counted, Login, PlayerKind, Tx},
    support::net::Address,
    wire::{BotList, Code, Player, Problem, Session},
};

const MOST_BOTS: u32 = 100;

impl Players {
    pub(crate) async fn add_bot(&self, owner: &Identity, name: &str, address: Address) -> Result<Session, Problem> {
        self.admit_registration(address)?;
        if owner.kind != PlayerKind::Account {
            return Err(Code::Forbidden.because("only a person's account can own a bot; POST /accounts makes one"));
        }
        let (name, key) = account_name(name)?;
        let _locked = self.limits.player_locks.lock(&[owner.player.id]).await?;
        let (mut tx, _) = self.begin_change(owner.player.id).await?;
        // This node may not have heard of a ban yet, which the new bot would escape.
        tx.player_record(owner.player.id).await?.as_ref().map(check_not_banned).transpose()?;
        if tx.count(Counted::Bots, owner.player.id).await? >= MOST_BOTS {
            return Err(Code::Forbidden
                .because(format!("you have {MOST_BOTS} bots: delete one first"))
                .with_cause("too_many_bots")
                .with_value("most", MOST_BOTS));
        }
        let bot = Player::guest(Uuid::new_v4(), name.to_owned());
        tx.add_player(&bot, PlayerKind::Bot, self.store.now()).await?;
        if !tx.add_account(&Login { player: bot.id, password_hash: None }, &key, Some(owner.player.id)).await? {
            return Err(name_taken(name));
        }
        self.sign_in_device(tx, bot.id, None).await
    }

    pub(crate) async fn bots_of(&self, owner: Uuid) -> Result<BotList, Problem> {
        Ok(BotList { bots: self.store.bots_of(owner).await? })
    }

    pub(crate) async fn replace_bot_token(&self, owner: Uuid, bot: Uuid) -> Result<Session, Problem> {
        self.sign_in_device(self.begin_revoking(owner, bot).await?, bot, None).await
    }

    pub(crate) async fn revoke_bot_token(&self, owner: Uuid, bot: Uuid) -> Result<(), Problem> {
        self.commit_change(self.begin_revoking(owner, bot).await?, bot).await
    }

    async fn begin_revoking(&self, owner: Uuid, bot: Uuid) -> Result<Tx, Problem> {
        self.check_owns(owner, bot).await?;
        let (mut tx, _) = self.begin_change(bot).await?;
        tx.revoke_tokens(bot, None).await?;
        Ok(tx)
    }

    pub(crate) async fn check_owns(&self, owner: Uuid, bot: Uuid) -> Result<(), Problem> {
        let owned = self.store.owner_of(bot).await?.filter(|found| found.id == owner);
        owned.map(drop).ok_or_else(|| Code::NotFound.because(format!("you have no bot {bot}")))
    }
}
