//! What anyone may see of players: profiles, rating histories and leaderboards.

use uuid::Uuid;

use super::{Identity, Players, name_key, no_player};
use crate::{
    rules::GameKind,
    store::{PlayerKind, PlayerRecord},
    support::paging::{bad_cursor, cut_page, page_size},
    wire::{Account, Leader, Leaderboard, Me, Player, Problem, Profile, RatingHistory},
};

/// The rank, standing and id of the last leader on a page. Carrying the rank spares counting those above.
fn read_leader_cursor(cursor: &str) -> Option<(u32, i64, Uuid)> {
    let mut parts = cursor.splitn(3, '.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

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
        let role = self.store.role_of(caller.player.id).await?;
        Ok(Me { player: caller.player.clone(), pupil, class_only, role })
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

    pub(crate) async fn leaderboard(
        &self,
        game: GameKind,
        board: Account,
        limit: Option<u32>,
        cursor: Option<&str>,
    ) -> Result<Leaderboard, Problem> {
        let top = Some((0, i64::MAX, Uuid::max()));
        let (above, standing, id) = cursor.map_or(top, read_leader_cursor).ok_or_else(bad_cursor)?;
        let size = page_size(limit)?;
        let above = i64::from(above);
        let now = self.store.now();
        let mut found = self.store.leaders(game, board, (standing, id), size + 1).await?;
        let next = cut_page(&mut found, size, |(player, rating)| {
            format!("{}.{}.{}", above + i64::from(size), rating.standing(), player.id)
        });
        let ranked = (above + 1..).zip(found);
        let leaders = ranked.map(|(rank, (player, rating))| Leader { rank, player, rating: rating.view(game, now) });
        Ok(Leaderboard { leaders: leaders.collect(), next })
    }
}
