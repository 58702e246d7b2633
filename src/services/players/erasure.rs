//! Who may leave, and the first and last commits of their leaving. `services/departures.rs` does what lies between.

use serde_json::json;
use uuid::Uuid;

use super::{
    Identity, Players, blocks::MOST_BLOCKS, pupils::release_pupil, roles::check_not_last_administrator, token_hash,
};
use crate::{
    domain::{names::ANONYMOUS, staff::Actor},
    store::{Counted, Departure, PlayerKind, Seating, SecretHash},
    wire::{AuditAction, Code, Problem},
};

/// Not `unauthorized`, which tells a client that its own token is no good.
fn unknown_guest() -> Problem {
    Code::Forbidden.because("guest_token is not that of a guest here").with_cause("guest_unknown")
}

impl Players {
    pub(crate) async fn check_may_delete_self(&self, caller: &Identity, password: Option<&str>) -> Result<(), Problem> {
        self.admit_own_attempt(caller)?;
        let id = caller.player.id;
        match (caller.kind, password) {
            (PlayerKind::Bot, _) => Err(Code::Forbidden.because("only its owner can delete a bot")),
            (PlayerKind::Account, None) => Err(Code::BadRequest.because("deleting an account needs its password")),
            (PlayerKind::Account, Some(password)) => self.confirm_password(id, password).await.map(drop),
            _ => Ok(()),
        }
    }

    /// Doing it again changes nothing. The last administrator is refused, and so is a pupil while their teacher needs them.
    pub(crate) async fn begin_deletion(&self, player: Uuid) -> Result<(), Problem> {
        let mut tx = self.store.begin().await?;
        let now = self.store.now();
        if let Some(kind) = tx.touch_player(player, now).await? {
            check_not_last_administrator(&mut tx, player).await?;
            if kind == PlayerKind::Pupil {
                release_pupil(&mut tx, player, now).await?;
            }
            tx.begin_departure(player, None, now).await?;
        }
        self.commit_change(tx, player).await
    }

    /// Doing it again changes nothing. A pupil goes at once, and their name with them, as when their teacher erases them.
    pub(crate) async fn begin_deletion_by(&self, actor: Actor, player: Uuid) -> Result<(), Problem> {
        actor.check_not_self(player)?;
        if self.store.departure(player).await?.is_some() {
            return Ok(());
        }
        let (mut tx, kind) = self.begin_act(actor, player).await?;
        let now = self.store.now();
        check_not_last_administrator(&mut tx, player).await?;
        if kind == PlayerKind::Pupil {
            tx.begin_pupil_erasures(&[player], now).await?;
        }
        // A ban ends with its player, and the tournaments that it hid must not come back.
        for organiser in [player].into_iter().chain(tx.staying_bots_of(player).await?) {
            if tx.player_record(organiser).await?.is_some_and(|record| record.is_banned) {
                tx.unlist_tournaments_of(organiser, now).await?;
            }
        }
        tx.begin_departure(player, None, now).await?;
        tx.audit(actor, AuditAction::DeletePlayer, Some(player), json!({}), now).await?;
        self.commit_change(tx, player).await
    }

    /// Gives the guest's id, also if this merge was begun before.
    pub(crate) async fn begin_merge(&self, heir: &Identity, guest_token: &str) -> Result<Uuid, Problem> {
        if heir.kind != PlayerKind::Account {
            return Err(Code::Forbidden.because("only a person's account can take over a guest's games"));
        }
        let token = token_hash(guest_token);
        if let Some(guest) = self.store.token_owner(&token).await? {
            match guest.kind {
                PlayerKind::Guest => self.store_merge(guest.player.id, &token, heir.player.id).await?,
                // Their results are the class's, and their card must go on working.
                PlayerKind::Pupil => {
                    return Err(Code::Forbidden
                        .because("a pupil's games stay with their card")
                        .with_cause("pupil_stays"));
                }
                _ => return Err(unknown_guest()),
            }
        }
        let begun = self.store.departure_by_token(&token).await?.filter(|found| found.heir == Some(heir.player.id));
        begun.map(|departure| departure.player).ok_or_else(unknown_guest)
    }

    /// Does nothing if either is banned or leaving, or if the guest has just made an account or signed out.
    async fn store_merge(&self, guest: Uuid, token: &SecretHash, heir: Uuid) -> Result<(), Problem> {
        let (_locked, mut tx) = self.limits.player_locks.begin(&self.store, &[guest, heir]).await?;
        let now = self.store.now();
        for player in [guest, heir] {
            if tx.is_barred(Seating::alone(player)).await? {
                return Ok(());
            }
        }
        if !tx.has_token(guest, token).await? {
            return Ok(());
        }
        tx.touch_player(guest, now).await?;
        let blocks_left = MOST_BLOCKS.saturating_sub(tx.count(Counted::Blocks, heir).await?);
        tx.transfer_blocks(guest, heir, blocks_left).await?;
        tx.transfer_challenges(guest, heir, now).await?;
        tx.transfer_inbox_marks(guest, heir).await?;
        tx.begin_departure(guest, Some((heir, token)), now).await?;
        self.commit_change(tx, guest).await
    }

    pub(crate) async fn erase(&self, Departure { player, heir, .. }: Departure) -> Result<(), Problem> {
        let now = self.store.now();
        let mut tx = self.store.begin().await?;
        // Another node may have got there first.
        if tx.touch_player(player, now).await?.is_some() {
            if let Some(heir) = heir {
                tx.record_player_change(heir, now).await?;
                tx.transfer_reports(player, heir).await?;
                tx.transfer_refusals(player, heir).await?;
            }
            tx.erase_player(player, ANONYMOUS, now).await?;
        }
        tx.finish_departure(player, now).await?;
        self.commit_change(tx, player).await
    }
}
