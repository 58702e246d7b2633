//! What anyone may see of players: profiles and rating histories.

use uuid::Uuid;

use super::{Identity, Players, name_key, no_player};
use crate::{
    rules::GameKind,
    store::{PlayerKind, PlayerRecord},
    support::paging::{bad_cursor, page_size},
    wire::{Account, Me, Player, Problem, Profile, RatingHistory},
};

impl Players {
    /// A player whom a request names. To those outside their class, a class-only pupil doesn't exist.
    pub(crate) async fn record_for(&self, id: Uuid, viewer: Option<Uuid>) -> Result<PlayerRecord, Problem> {
        let record = self.record(id).await?;
        match record.kind == PlayerKind::Pupil && self.store.is_hidden_from(id, viewer).await? {
            true => Err(no_player(id)),
            false => Ok(record),
        }
    }

    pub(crate) async fn me(&self, caller: &Identity) -> Result<Me, Problem> {
        let pupil = caller.kind == PlayerKind::Pupil;
        let class_only = pupil && self.store.is_class_only(caller.player.id).await?;
        let scope = caller.scope();
        let role = if scope.is_none() { self.store.role_of(caller.player.id).await? } else { None };
        Ok(Me { player: caller.player.clone(), pupil, class_only, role, scope })
    }

    pub(crate) async fn profile(&self, id: Uuid, viewer: Option<Uuid>) -> Result<Profile, Problem> {
        let record = self.record_for(id, viewer).await?;
        let ratings = self.store.ratings([id]).await?;
        let now = self.store.now();
        Ok(Profile {
            player: record.player,
            ratings: GameKind::ALL.iter().filter_map(|&game| Some(ratings.get(&(id, game))?.view(game, now))).collect(),
            owner: self.store.owner_of(id).await?,
            banned: record.is_banned,
            created_at: self.store.calendar().timestamp(record.created_at),
        })
    }

    pub(crate) async fn search(
        &self,
        name: &str,
        account: Option<Account>,
        limit: Option<u32>,
    ) -> Result<Vec<Player>, Problem> {
        Ok(self.store.accounts_with_prefix(&name_key(name), account, page_size(limit)?).await?)
    }

    pub(crate) async fn rating_history(
        &self,
        id: Uuid,
        viewer: Option<Uuid>,
        game: GameKind,
        limit: Option<u32>,
        cursor: Option<&str>,
    ) -> Result<RatingHistory, Problem> {
        let before = cursor.map(str::parse).transpose().map_err(|_| bad_cursor())?;
        self.record_for(id, viewer).await?;
        let changes = self.store.rating_changes(id, game, before, page_size(limit)?).await?;
        let next = changes.last().filter(|last| last.number > 1).map(|last| last.number.to_string());
        Ok(RatingHistory { changes, next })
    }
}
